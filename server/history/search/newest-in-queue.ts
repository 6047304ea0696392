import type { Caller } from "../../engine/caller.ts";
import type { QueueKey } from "../../engine/commit/query.ts";
import { scanPage } from "./scan.ts";
import type { Sighting } from "./sighting.ts";
import { byArrivalBackwards, byEnding, LATEST, timeOfId } from "./walks.ts";

/** Each looks at 1,000 entries at most, and reads no body. */
const MAX_PAGES = 8;

/** History does not say when a message that has left had arrived, so the time of its put stands in. */
function arrivalOf({ delivery, messageId }: Sighting): number {
  return delivery?.arrivedAt ?? timeOfId(messageId);
}

function newestFirst(a: Sighting, b: Sighting): number {
  return arrivalOf(b) - arrivalOf(a) || (a.messageId < b.messageId ? 1 : -1);
}

/** The messages that came to a queue last, the newest first, without those that were erased. */
export async function newestInQueue(
  { services, catalog }: Caller,
  queue: QueueKey,
  count: number,
  state: "any" | "waiting" | "retained",
): Promise<Sighting[]> {
  const scan = { criteria: {}, admits: (it: Sighting) => it.state !== "erased", read: "nothing" as const };
  const walks = { waiting: byArrivalBackwards(queue), retained: byEnding(queue, [LATEST, 0], [0, 0]) };
  let newest: Sighting[] = [];
  for (const walk of state === "any" ? Object.values(walks) : [walks[state]]) {
    let cursor: string | null | undefined;
    for (let page = 0; page < MAX_PAGES && cursor !== null; page++) {
      const limit = page === 0 ? count + 1 : LATEST;
      const { found, nextCursor } = await scanPage(services, catalog, { ...scan, walks: [walk], cursor, limit });
      newest = [...newest, ...found].sort(newestFirst).slice(0, count);
      // Old messages may have left after new ones, but none arrived after it left.
      const [oldest, reached] = [newest[count - 1], found.at(-1)];
      if (oldest && reached && (reached.delivery || reached.at < arrivalOf(oldest))) break;
      cursor = nextCursor;
    }
  }
  return newest;
}

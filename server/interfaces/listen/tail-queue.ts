import { z } from "zod";
import { ManagerRef } from "../../catalog/refs.ts";
import type { Caller } from "../../engine/caller.ts";
import type { QueueKey } from "../../engine/commit/query.ts";
import { openQueue } from "../../engine/messages/open-queue.ts";
import { readStates } from "../../engine/messages/read-states.ts";
import { BrowsedView, browsedViews } from "../../history/search/browsed-view.ts";
import { Criteria } from "../../history/search/criteria.ts";
import { scanPage } from "../../history/search/scan.ts";
import { byArrival, byEnding, LATEST, type Walk } from "../../history/search/walks.ts";

const PAGE_MESSAGES = 500;

export const TailInput = ManagerRef.extend({
  filter: Criteria.shape.filter,
  after: z.string().max(200).optional().describe("The last answer's position. Without it, the tail starts now."),
});

export const Tail = z.object({
  messages: z.array(BrowsedView).describe("Those that have arrived and still wait, then those that have left."),
  position: z.string(),
  more: z.boolean().describe("Ask again at once."),
});
type Tail = z.infer<typeof Tail>;

async function positionNow({ services: { pool } }: Caller, key: QueueKey): Promise<string> {
  const [ending] = await byEnding(key, [LATEST, 0], [0, 0]).read(pool, [LATEST, 0], 1);
  const lastSeq = (await readStates(pool, key.tenantId, [key.queueId])).get(key.queueId)?.lastSeq ?? 0;
  return `arrival.${lastSeq}.${LATEST}~ending.${(ending?.position ?? [0, 0]).join(".")}`;
}

/**
 * Reads one page, and gives the position after it even at the end, where a scan gives no cursor but a tail must go on.
 */
async function follow(
  { services, catalog, scope, roomForAnswer }: Caller,
  walk: Walk,
  cursor: string,
  filter?: string,
): Promise<Tail> {
  let end = cursor;
  const read: Walk["read"] = async (...asked) => {
    const stops = await walk.read(...asked);
    const last = stops.at(-1);
    if (last) end = [walk.name, ...last.position].join(".");
    return stops;
  };
  const scan = { walks: [{ ...walk, read }], criteria: { filter }, cursor, limit: PAGE_MESSAGES };
  const { found, nextCursor } = await scanPage(services, catalog, {
    ...scan,
    read: "bodies",
    makeRoom: roomForAnswer,
  });
  return {
    messages: browsedViews({ catalog, scope }, found, true),
    position: nextCursor ?? end,
    more: nextCursor !== null,
  };
}

/** What has come to the queue or left it since a position. Its cost does not depend on the depth. */
export async function tailQueue(caller: Caller, { after, filter, ...ref }: z.infer<typeof TailInput>): Promise<Tail> {
  const { queue } = openQueue(caller.catalog, caller.scope, ref, "peek");
  const key = { tenantId: queue.tenantId, queueId: queue.id };
  const [arrival, ending] = (after || (await positionNow(caller, key))).split("~");
  const came = await follow(caller, byArrival(key), arrival || "?", filter);
  const left = await follow(caller, byEnding(key, [0, 0], [LATEST, 0]), ending || "?", filter);
  return {
    messages: [...came.messages, ...left.messages],
    position: `${came.position}~${left.position}`,
    more: came.more || left.more,
  };
}

import { z } from "zod";
import { allowedQueueIds } from "../../catalog/allowed-queues.ts";
import type { Definition } from "../../catalog/kinds.ts";
import { ALL_CUSTOMERS } from "../../catalog/names.ts";
import type { Caller } from "../../engine/caller.ts";
import { awaitArrivals } from "../../engine/messages/await-arrivals.ts";
import type { Side } from "../../engine/messages/delivery.ts";
import { LANE, READERS } from "../../engine/messages/delivery.ts";
import { EITHER_ID, MessageId, publicId } from "../../engine/messages/message.ts";
import { readStates } from "../../engine/messages/read-states.ts";
import type { QueuePermission } from "../../identity/tenants/grants.ts";
import { Refusal } from "../../platform/errors.ts";
import { Criteria, StateChoice, timeRange } from "./criteria.ts";
import { findSubscriptions, idsOf } from "./find-subscriptions.ts";
import { byText, wantedOf } from "./prefilter-text.ts";
import { type Found, type Page, scanPage } from "./scan.ts";
import { EndedState, type Sighting, sightingsOf, whoseCopy } from "./sighting.ts";
import {
  byArrival,
  byCustomer,
  byDueTime,
  byEnding,
  byMessage,
  byPlace,
  keyOfSearch,
  LAST_ID,
  type Walk,
} from "./walks.ts";

export const Search = Criteria.extend({
  id: MessageId.optional(),
  state: StateChoice.default("any"),
  bodies: z.boolean().default(true).describe("With false, bodies are left out."),
  bodyStarts: z.boolean().optional().describe("With true, each message has the start of its body as `bodyStart`."),
  cursor: z.string().max(100).nullish(),
  limit: z.int().min(1).max(1000).default(50),
});
export type Search = z.infer<typeof Search>;

export function mayOnQueue({ catalog, scope }: Caller, permission: QueuePermission, queueId: number): boolean {
  const queue = catalog.byId("queue", queueId);
  return queue !== undefined && scope.allows(permission, queue);
}

/** A message in queues that the caller may not use is answered like one that does not exist. */
export function noSuchMessage(id: string): Refusal {
  return new Refusal("not_found", `There is no message ${publicId(id)}. Its retention may have ended.`);
}

async function walksOfQueue({ services }: Caller, queue: Definition<"queue">, search: Search): Promise<Walk[]> {
  const key = { tenantId: queue.tenantId, queueId: queue.id };
  const { state } = search;
  const { from, to } = timeRange(search);
  const retained = from < to ? [byEnding(key, [Math.max(0, to), 0], [Math.max(0, from), 0])] : [];
  if (state === "retained" || EndedState.safeParse(state).success) return retained;
  if (state === "delayed" || state === "retrying" || state === "batching" || state === "leased")
    return [byDueTime(key)];
  const inTurn = (side: Side): Walk =>
    queue.settings.order === "fifo"
      ? { ...byArrival(key, undefined, (it) => it.state === "ready" && it.side === side), name: `turn${side}` }
      : byPlace(key, side);
  if (state === "unmatched") return [inTurn(READERS)];
  const ready = [inTurn(READERS), inTurn(LANE)];
  if (state === "ready") return ready;

  // No index holds only the messages that are not ready. Finding them means reading past the ready ones, so the queue's
  // counts are asked first whether there are any.
  const counts = (await readStates(services.pool, queue.tenantId, [queue.id])).get(queue.id);
  const onlyReady = counts && counts.ready[LANE] === 0 && counts.ready[READERS] === counts.depth;
  const skipped = (onlyReady || (state === "stuck" && counts?.stuck === 0)) && !search.cursor?.startsWith("arrival");
  const mayBeBehind = state === "blocked" && counts?.serialized === true;
  const rest = skipped
    ? []
    : [byArrival(key, undefined, (it) => it.state !== "ready" || (mayBeBehind && it.side === LANE))];
  if (state === "waiting") return [...ready, ...rest];
  return state === "any" ? [...ready, ...rest, ...retained] : rest;
}

/**
 * The id below which to search. An id begins with when its message was put, and a message arrives or leaves no earlier
 * than that.
 */
function firstIdAfter({ to }: Search): string {
  return to ? Math.max(0, Date.parse(to)).toString(16).padStart(12, "0").padEnd(32, "0") : LAST_ID;
}

/** A webhook-id begins with its message's id, and either may be pasted with the rest of a log line. */
const IDS_IN_TEXT = new RegExp(EITHER_ID, "g");

/** Text that names a message asks for that one. An id that is not known here, such as another tenant's, stays text. */
async function withNamedMessage(caller: Caller, search: Search): Promise<Search> {
  const ids = (search.text?.toLowerCase().match(IDS_IN_TEXT) ?? []).map((id) => MessageId.parse(id));
  if (ids.length === 0 || search.id) return search;
  const places = await sightingsOf(caller.services.pool, caller.scope.tenantId, ids);
  const id = ids.find((it) => places.get(it)?.some(({ queueId }) => mayOnQueue(caller, "peek", queueId)));
  return id ? { ...search, id, text: undefined } : search;
}

/** One page of a queue's messages or, with no queue, of those in all that the caller may peek. */
export async function findMessages(
  caller: Caller,
  queue: Definition<"queue"> | undefined,
  asked: Search,
): Promise<Page> {
  const { services, catalog, scope } = caller;
  await awaitArrivals(services, catalog.tenantId);
  const search = await withNamedMessage(caller, asked);
  const { cursor, limit, bodies } = search;
  const wanted = await wantedOf(services.pool, catalog.tenantId, search.text);
  const before = firstIdAfter(search);
  const only = idsOf(await findSubscriptions(caller, search));
  const customer =
    search.customer === ALL_CUSTOMERS ? ALL_CUSTOMERS : catalog.find("customer", search.customer ?? "")?.id;
  let walks = [byMessage(catalog.tenantId, search, before, only)];
  if (!keyOfSearch(search)) {
    if (queue) walks = await walksOfQueue(caller, queue, search);
    else if (wanted) walks = [byText(catalog, wanted, allowedQueueIds(catalog, scope, "peek"), before, only)];
    else if (customer) walks = [byCustomer(catalog.tenantId, customer, before, only)];
  }
  return scanPage(services, catalog, {
    wanted,
    walks,
    criteria: search,
    admits(sighting) {
      const [{ queueId }, whose] = [sighting, whoseCopy(sighting)];
      // A dead letter must not give away whose it is to a caller who may not peek its topic.
      if (only && whose !== undefined && !only.includes(whose)) return false;
      return queue ? queueId === queue.id : mayOnQueue(caller, "peek", queueId);
    },
    read: bodies ? "bodies" : "properties",
    cursor: walks.length > 0 ? cursor : null,
    limit,
    makeRoom: caller.roomForAnswer,
  });
}

/** A message with its body, as seen where it now is, and all its places that the caller may peek. */
export async function findMessage(caller: Caller, id: string): Promise<{ found: Found; places: Sighting[] }> {
  const [found] = (await findMessages(caller, undefined, { id, state: "any", bodies: true, limit: 1 })).found;
  if (!found) throw noSuchMessage(id);
  const places = (await sightingsOf(caller.services.pool, caller.scope.tenantId, [id])).get(id) ?? [];
  return { found, places: places.filter(({ queueId }) => mayOnQueue(caller, "peek", queueId)) };
}

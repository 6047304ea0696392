import type { Definition } from "../../catalog/kinds.ts";
import type { Arrival } from "../messages/enqueue.ts";
import { enqueue } from "../messages/enqueue.ts";
import type { QueueState } from "../messages/queue-state.ts";
import type { CommitContext } from "./commit-context.ts";
import type { Plan } from "./plan.ts";
import type { QueueKey } from "./query.ts";
import { query } from "./query.ts";
import type { QueuePlan } from "./queue-plan.ts";
import type { Snapshot } from "./snapshot.ts";

/**
 * A process that does not run a queue's lane does not compete for the queue's state. Its commit stores the messages and
 * one arrival row for the queue. Whoever next plans on the queue takes in all the rows that it can see, in order.
 */

/**
 * Commits that run at once cannot see each other's arrival rows. So within this many messages of `maxDepth`, every put
 * is planned on the queue's state, where the depth is exact.
 */
const EXACT_MARGIN = 10_000;
/** One arrival row may use at most this share of the queue's remaining room, however many processes there are. */
const SHARE_OF_ROOM = 1 / 64;

/**
 * A notice costs about as much as a commit. So when rows of several puts follow each other within this time, only the
 * first sends one. The lane's holder then looks for more rows by itself, until none has come for twice this time.
 */
export const STREAM_GAP_MS = 40;

type ArrivedPut = Arrival & { arrivedAt: number };

export interface ArrivalRow {
  queue: Definition<"queue">;
  /** The process that runs the queue's lane, and so is expected to take the row in. */
  holder: number;
  storedBytes: number;
  puts: ArrivedPut[];
}

/** One arrival row. If the queue has none, a single result with a null `xact` gives only the horizon. */
interface Found {
  xact: number | null;
  bytes: number;
  puts: ArrivedPut[];
  horizon: number;
}

/**
 * Rows are keyed by the transaction that wrote them. Every transaction before the snapshot's `xmin` has ended, so the
 * next read can begin there without a gap, and never walks over rows that were taken in long ago.
 */
const visibleArrivals = query<QueueKey & { from: number }, Found>(
  "visible-arrivals",
  { from: "int8" },
  `select a.xact, a.bytes, a.puts, pg_snapshot_xmin(pg_current_snapshot())::text::int8 as horizon
   from (select) one left join lateral (
     select * from arrival a where a.tenant_id = k.tenant_id and a.queue_id = k.queue_id and a.xact >= k."from"
     order by a.xact offset 0) a on true offset 0`,
);

export function readArrivals(snapshot: Snapshot, { tenantId, id, arrivalsFrom }: QueueState): Found[] | undefined {
  return snapshot.rows(visibleArrivals, { tenantId, queueId: id, from: arrivalsFrom });
}

/** The other process that ran the queue's lane when this one last looked. */
export function holderElsewhere({ cache, processId }: CommitContext, queueId: number): number | undefined {
  const holder = cache.get(queueId)?.state.holder?.process;
  return holder === processId ? undefined : holder;
}

/** The greatest depth at which the queue takes this row. */
export function deepestFor({ queue, puts }: Pick<ArrivalRow, "queue"> & { puts: { length: number } }): number {
  return queue.settings.maxDepth - EXACT_MARGIN - puts.length / SHARE_OF_ROOM;
}

/**
 * The arrival row to add `count` puts to, or undefined if they must be planned on the queue's state. This goes by the
 * cached state, and the write checks that the guess was right.
 */
export function arrivalRowFor(plan: Plan, queue: Definition<"queue">, count: number): ArrivalRow | undefined {
  const { context, arrivals, snapshot } = plan;
  if (arrivals.has(queue.id) || plan.queues.has(queue.id) || snapshot.direct.has(queue.id))
    return arrivals.get(queue.id);
  // An arrival row cannot carry a destination. It need not: only a transmission queue has those, and it has no lane.
  const holder = holderElsewhere(context, queue.id);
  const depth = context.cache.get(queue.id)?.state.depth ?? 0;
  if (holder === undefined || depth > deepestFor({ queue, puts: { length: count } })) return undefined;
  const row = { queue, holder, storedBytes: 0, puts: [] };
  arrivals.set(queue.id, row);
  plan.writes++;
  return row;
}

/** Unless the queue has had rows lately, the plan guesses that it has none, and the write checks that. */
export function takeInArrivals(plan: Plan, queue: QueuePlan): void {
  const { state } = queue;
  const key = { tenantId: state.tenantId, queueId: state.id };
  const { receiving, streamingFrom } = plan.context;
  const rows = receiving.has(state.id) ? readArrivals(plan.snapshot, state) : undefined;
  queue.arrivals = rows ? "read" : "guessedNone";
  if (!rows) return;
  for (const { xact, bytes, puts, horizon } of rows) {
    if (xact === null) return;
    queue.arrivalsTaken.push(xact);
    state.arrivalsFrom = horizon;
    state.storedBytes += bytes;
    if (puts.length > 1) streamingFrom.add(state.id);
    for (const put of puts) enqueue(plan, plan.queue(key), put, put.arrivedAt);
  }
  receiving.add(state.id);
}

/**
 * After the commit, notifies the holders of these queues, except those that are already looking for a stream of rows.
 */
export function announceArrivalRows({ notices, streamingTo }: CommitContext, { arrivals }: Plan): void {
  const unaware: number[] = [];
  for (const [id, { puts }] of arrivals) {
    if (puts.length === 1 || !streamingTo.has(id)) unaware.push(id);
    if (puts.length > 1) streamingTo.add(id);
  }
  if (unaware.length > 0) notices.publish("arrivals", unaware);
}

import { mostClaimed } from "../commit/claimant.ts";
import type { StateKey } from "../commit/ledger.ts";
import type { Operation } from "../commit/operation.ts";
import type { Plan } from "../commit/plan.ts";
import { planOf } from "../commit/plan.ts";
import { deliveryQuery, type QueueKey } from "../commit/query.ts";
import type { QueuePlan } from "../commit/queue-plan.ts";
import { backOut } from "./back-out.ts";
import { expire } from "./dead-letter.ts";
import { type Delivery, dueAtOf, hasExpired, mayBeClaimed } from "./delivery.ts";
import { endDelay, makeReady } from "./make-ready.ts";
import type { QueueState } from "./queue-state.ts";

/**
 * Timers skip claimed deliveries, so a read takes this many more rows than a lane can hold, to be sure to get past
 * them.
 */
const BEYOND_CLAIMS = 500;

/** Those that are due, then the first that is not. */
const dueFrom = deliveryQuery<QueueKey & { from: number; limit: number }>(
  "due-from",
  { from: "int8", limit: "int4" },
  `d.due_at >= k."from" order by d.due_at limit k."limit"`,
);

function byDueTime(a: Delivery, b: Delivery): number {
  return (dueAtOf(a) as number) - (dueAtOf(b) as number) || a.seq - b.seq;
}

function serveDue(plan: Plan, { state, rows: changes, lane }: QueuePlan): void {
  const from = state.deliveriesDueAt;
  if (from === null || from > plan.now) return;
  const key = { tenantId: state.tenantId, queueId: state.id, from };
  const limit = mostClaimed(state).count + BEYOND_CLAIMS;
  // Usually the lease or delay that set the timer ended long ago, and reading one row shows that nothing is due.
  const [first] = plan.read(dueFrom, { ...key, limit: 1 }) ?? [];
  const rows =
    first && (dueAtOf(first) as number) <= plan.now ? plan.read(dueFrom, { ...key, limit }) : first && [first];
  let nextAt: number | null = null;
  // Sorted, because the leases of a run end together and their dead letters must keep the run's order.
  for (const row of rows?.toSorted(byDueTime) ?? []) {
    nextAt = dueAtOf(row) as number;
    if (nextAt > plan.now) break;
    if (rows?.length !== limit) nextAt = null;
    // A call may be under way for what the lane has claimed, so it is for the lane to say whether that has expired.
    if (plan.changed(row) || (mayBeClaimed(row) && lane?.holds(row.seq))) continue;
    if (row.state === "leased") backOut(plan, row, { cause: "leaseExpired" });
    else if (hasExpired(row, plan.now)) expire(plan, row);
    else if (row.state === "blocked") endDelay(plan, row);
    else makeReady(plan, row);
  }
  for (const { current } of changes.values()) {
    const dueAt = current && dueAtOf(current);
    if (dueAt !== null && (nextAt === null || dueAt < nextAt)) nextAt = dueAt;
  }
  state.deliveriesDueAt = nextAt;
}

/**
 * Whether another process runs the queue's lane. Only that one knows which calls are under way, so it runs the timers.
 */
export function isHeldElsewhere({ holder }: Pick<QueueState, "holder">, processId: number): boolean {
  return holder !== null && holder.process !== processId;
}

/** Does what time has made due. Features do theirs in the hooks that every commit runs. */
export function runTimers({ tenantId, id }: StateKey): Operation<void> {
  return {
    tenantId,
    queueId: id,
    weight: 2,
    apply(ledger) {
      const plan = planOf(ledger);
      if (!isHeldElsewhere(plan.edit({ tenantId, id }), plan.context.processId))
        serveDue(plan, plan.open(tenantId, id));
    },
  };
}

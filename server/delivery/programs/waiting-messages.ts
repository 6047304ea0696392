import type { Ledger } from "../../engine/commit/ledger.ts";
import { deliveryQuery, type QueueKey } from "../../engine/commit/query.ts";
import type { Delivery } from "../../engine/messages/delivery.ts";
import { isWaiting, STATE_CODES } from "../../engine/messages/delivery.ts";
import type { QueueState } from "../../engine/messages/queue-state.ts";

const oldestFrom = deliveryQuery<QueueKey & { priority: number; limit: number }>(
  "oldest-waiting",
  { priority: "int4", limit: "int4" },
  `d.priority >= k.priority and d.data->>'shadow' is null
   and d.state in (${STATE_CODES.ready}, ${STATE_CODES.blocked}, ${STATE_CODES.deferred}) and d.data->>'notBefore' is null
   order by d.seq limit k."limit"`,
);

export function countWaiting({ waiting }: QueueState, minPriority: number): number {
  return waiting.reduce((sum, count, priority) => (priority >= minPriority ? sum + count : sum), 0);
}

export function counts(delivery: Delivery, minPriority: number): boolean {
  return isWaiting(delivery) && delivery.priority >= minPriority;
}

/** The oldest of the messages that count. It is a read, so it is for firing and for timers, not for each put. */
export function oldestWaiting(ledger: Ledger, { tenantId, id }: QueueState, minPriority: number): Delivery | undefined {
  const rows = ledger.changes({ tenantId, id });
  const stored = ledger.read(oldestFrom, { tenantId, queueId: id, priority: minPriority, limit: rows.size + 1 });
  let oldest = stored?.find((delivery) => !ledger.changed(delivery));
  for (const { current } of rows.values())
    if (current && counts(current, minPriority) && (!oldest || current.seq < oldest.seq)) oldest = current;
  return oldest;
}

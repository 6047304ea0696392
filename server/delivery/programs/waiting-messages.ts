import type { Ledger } from "../../engine/commit/ledger.ts";
import { deliveryQuery, type QueueKey } from "../../engine/commit/query.ts";
import { type Delivery, State } from "../../engine/messages/delivery.ts";
import type { QueueState } from "../../engine/messages/queue-state.ts";

const oldestFrom = deliveryQuery<QueueKey & { priority: number; limit: number }>(
  "oldest-waiting",
  { priority: "int4", limit: "int4" },
  `d.priority >= k.priority and d.data->>'shadow' is null
   and (d.state = ${State.ready} or (d.state = ${State.blocked} and d.data->>'notBefore' is null))
   order by d.seq limit k."limit"`,
);

export function countWaiting({ waiting }: QueueState, minPriority: number): number {
  return waiting.reduce((sum, count, priority) => (priority >= minPriority ? sum + count : sum), 0);
}

export function counts({ state, priority, data }: Delivery, minPriority: number): boolean {
  const waits = state === State.ready || (state === State.blocked && data.notBefore === undefined);
  return waits && !data.shadow && priority >= minPriority;
}

/** The oldest of the messages that count. It is a read, so it is for firing and for timers, not for each put. */
export function oldestWaiting(ledger: Ledger, { tenantId, id }: QueueState, minPriority: number): Delivery | undefined {
  const { rows } = ledger.page(tenantId, id);
  const stored = ledger.read(oldestFrom, { tenantId, queueId: id, priority: minPriority, limit: rows.size + 1 });
  let oldest = stored?.find((delivery) => !ledger.changed(delivery));
  for (const { current } of rows.values())
    if (current && counts(current, minPriority) && (!oldest || current.seq < oldest.seq)) oldest = current;
  return oldest;
}

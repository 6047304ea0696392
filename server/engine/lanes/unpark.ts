import type { Operation } from "../commit/operation.ts";
import type { QueueKey } from "../commit/query.ts";
import { deliveryQuery } from "../commit/query.ts";
import { wakeForLane } from "../messages/make-ready.ts";

/** `parked_on` is matched as a range of one value, so that the planner takes the order from that column's index. */
export const parkedOn = deliveryQuery<QueueKey & { endpoint: number; after: number; limit: number }>(
  "parked-on",
  { endpoint: "int4", after: "int8", limit: "int4" },
  `(d.parked_on, d.seq) > (k.endpoint, k.after) and d.parked_on <= k.endpoint order by d.parked_on, d.seq limit k."limit"`,
);

/** Gives the earliest of the deliveries that are parked on an endpoint back to the lane. */
export function unpark(queue: QueueKey, endpoint: number, limit: number): Operation<void> {
  return {
    ...queue,
    weight: limit,
    apply(ledger) {
      for (const delivery of ledger.read(parkedOn, { ...queue, endpoint, after: 0, limit }) ?? []) {
        if (!ledger.changed(delivery)) wakeForLane(ledger, delivery, { resumed: true });
      }
    },
  };
}

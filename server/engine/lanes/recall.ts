import type { Operation } from "../commit/operation.ts";
import type { QueueKey } from "../commit/query.ts";
import { type DeliveryKey, hasExpired, isResting } from "../messages/delivery.ts";
import { wakeForLane } from "../messages/make-ready.ts";

/** Makes deliveries that wait for a later time ready for the lane now. Says of each whether the lane will get it. */
export function recall({ tenantId, queueId }: QueueKey, keys: DeliveryKey[]): Operation<boolean[]> {
  return {
    tenantId,
    queueId,
    weight: keys.length,
    apply: (ledger) =>
      keys.map((key) => {
        const delivery = ledger.find(key);
        if (!delivery || hasExpired(delivery, ledger.now)) return false;
        if (!isResting(delivery)) return delivery.state === "ready";
        wakeForLane(ledger, delivery);
        return true;
      }),
  };
}

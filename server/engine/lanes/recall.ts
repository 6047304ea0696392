import type { Operation } from "../commit/operation.ts";
import type { QueueKey } from "../commit/query.ts";
import { type DeliveryKey, hasExpired, isResting } from "../messages/delivery.ts";
import { wakeForLane } from "../messages/make-ready.ts";

/** Gives deliveries that were set aside back to the lane, ahead of their time. Says of each whether it is coming. */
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

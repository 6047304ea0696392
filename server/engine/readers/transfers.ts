import type { Ledger } from "../commit/ledger.ts";
import { planOf } from "../commit/plan.ts";
import type { Delivery } from "../messages/delivery.ts";

/**
 * Commits a delivery's number in a transfer, before it is sent. One that travels behind its group's head stays blocked.
 */
export function holdForTransfer(ledger: Ledger, delivery: Delivery, transfer: number): Delivery {
  const state = delivery.state === "blocked" ? "blocked" : "inTransit";
  return planOf(ledger).update(delivery, { state, data: { ...delivery.data, transfer } });
}

/** Says that the channel's own sender makes the next changes to these deliveries, so they are no outside changes. */
export function beginSettling(ledger: Ledger, deliveries: Delivery[]): void {
  for (const { tenantId, queueId, seq } of deliveries) planOf(ledger).open(tenantId, queueId).settling.add(seq);
}

import { JOURNAL_QUEUE } from "../../catalog/names.ts";
import type { Ledger } from "../commit/ledger.ts";
import { planOf } from "../commit/plan.ts";
import type { Delivery } from "./delivery.ts";
import { endStay } from "./end-stay.ts";
import { enqueue } from "./enqueue.ts";
import type { Step } from "./steps.ts";

/**
 * Removes a delivery that has succeeded, and copies it to the journal if its queue has one. `budget` is the budget of
 * further copies for that copy, if others have taken a share.
 */
export function consume(
  ledger: Ledger,
  delivery: Delivery,
  by: Extract<Step, { type: "consumed" }>["by"],
  budget = delivery.data.budget,
): void {
  const queue = ledger.queue(delivery);
  const state = planOf(ledger).edit(queue);
  endStay(ledger, delivery, { type: "consumed", by });
  state.consumed++;
  state.consumedMs += Math.max(0, ledger.now - delivery.arrivedAt);
  if (!queue.settings.journal || queue.name === JOURNAL_QUEUE) return;
  const journal = ledger.catalog(queue.tenantId).get("queue", { name: JOURNAL_QUEUE, manager: queue.manager });
  const copy = enqueue(ledger, journal, {
    ...delivery,
    group: null,
    data: { hops: (delivery.data.hops ?? 0) + 1, budget },
  });
  ledger.record(copy, { type: "arrived", cause: "journal", from: queue.id });
}

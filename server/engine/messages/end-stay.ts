import type { Ledger } from "../commit/ledger.ts";
import { planOf } from "../commit/plan.ts";
import type { Delivery, DeliveryKey } from "./delivery.ts";
import { rowsAt } from "./sides.ts";
import type { Step } from "./steps.ts";

/** The one way for a message to leave a queue. `step` says why, and is the end of its history there. */
export function endStay(ledger: Ledger, delivery: Delivery, step: Step): void {
  const plan = planOf(ledger);
  plan.remove(delivery);
  // A message's retention on a topic starts when it is published, and not again for each copy.
  if (!delivery.data.shadow) plan.record(delivery, step, delivery.data.subscription === undefined);
  for (const hook of plan.context.hooks) hook.left?.(plan, delivery, step);
}

/** Removes a message and its shadow, whatever is under way for them. Returns whether the message was still there. */
export function removeForGood(ledger: Ledger, seen: DeliveryKey, step: Step): boolean {
  const { message, shadow } = rowsAt(ledger, seen);
  for (const row of [shadow, message]) if (row) endStay(ledger, row, step);
  return message !== undefined;
}

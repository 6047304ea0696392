import type { Ledger } from "../commit/ledger.ts";
import type { Plan } from "../commit/plan.ts";
import { planOf } from "../commit/plan.ts";
import type { Delivery } from "./delivery.ts";
import { waitsUntil } from "./delivery.ts";
import type { ActionProgress, TriggerProgress } from "./delivery-data.ts";

export function announceArrival(plan: Plan, delivery: Delivery): void {
  for (const hook of plan.context.hooks) hook.arrived?.(plan, plan.queue(delivery), delivery);
}

function announceEndOfDelay(plan: Plan, delivery: Delivery): void {
  if (!delivery.data.shadow && !delivery.data.lease) announceArrival(plan, delivery);
}

/** Lets a delivery be taken: now, or when its delay or its wait for a retry is over. */
export function makeReady(plan: Plan, delivery: Delivery): void {
  if ((waitsUntil(delivery) ?? 0) > plan.now) {
    plan.update(delivery, { state: "scheduled" });
    return;
  }
  const { notBefore, retryAt: _retry, ...data } = delivery.data;
  const ready = plan.update(delivery, { state: "ready", data });
  if (notBefore !== undefined) announceEndOfDelay(plan, ready);
}

/** The delay of a blocked delivery is over, and it now waits only for its turn. */
export function endDelay(plan: Plan, delivery: Delivery): Delivery {
  const { notBefore: _delay, ...data } = delivery.data;
  const waiting = plan.update(delivery, { data });
  announceEndOfDelay(plan, waiting);
  return waiting;
}

/** Has the lane look at one of its deliveries again, with these changes. A member of a group still waits its turn. */
export function wakeForLane(ledger: Ledger, delivery: Delivery, progress: TriggerProgress = {}): void {
  const plan = planOf(ledger);
  const changed = plan.update(delivery, { data: { ...delivery.data, retryAt: undefined, ...progress } });
  if (changed.state !== "blocked") makeReady(plan, changed);
}

/** Ends a delay, or a wait for a retry, now. */
export function endWait(ledger: Ledger, delivery: Delivery, actions: ActionProgress[] | undefined): void {
  const notBefore = delivery.data.notBefore && ledger.now;
  wakeForLane(ledger, planOf(ledger).update(delivery, { data: { ...delivery.data, notBefore } }), { actions });
}

/** Gives a delivery that failed in a dead-letter queue a full set of tries. */
export function unstick(ledger: Ledger, delivery: Delivery, actions: ActionProgress[] | undefined): Delivery {
  const { offered: _offered, unmatched: _unmatched, faults: _faults, ...data } = delivery.data;
  const backoutCount = data.deadLetter?.backoutCount;
  return planOf(ledger).update(delivery, { state: "ready", data: { ...data, actions, backoutCount } });
}

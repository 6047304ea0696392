import type { Ledger } from "./commit/ledger.ts";
import { type Delivery, State } from "./delivery.ts";

export function announceArrival(ledger: Ledger, delivery: Delivery): void {
  for (const hook of ledger.hooks) hook.arrived?.(ledger, ledger.queue(delivery), delivery);
}

/** Lets a delivery be taken: now, or when its delay or retry wait is over. */
export function makeReady(ledger: Ledger, delivery: Delivery): void {
  const { notBefore, ...data } = delivery.data;
  if (notBefore !== undefined && notBefore > ledger.now) {
    ledger.update(delivery, { state: State.timed });
    return;
  }
  const ready = ledger.update(delivery, { state: State.ready, data });
  const delayEnded = notBefore !== undefined && !data.shadow && !data.passes && !data.lease;
  if (delayEnded) announceArrival(ledger, ready);
}

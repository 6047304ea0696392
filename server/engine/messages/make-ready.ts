import { watchOf } from "../../catalog/watch.ts";
import type { Ledger } from "../commit/ledger.ts";
import { type Delivery, LANE, State } from "./delivery.ts";

export function announceArrival(ledger: Ledger, delivery: Delivery): void {
  for (const hook of ledger.hooks) hook.arrived?.(ledger, ledger.queue(delivery), delivery);
}

/** A delayed message waits out its delay on the lane's side only while a retrieving trigger wants it there. */
export function leavesLane(ledger: Ledger, delivery: Delivery): boolean {
  if (delivery.side !== LANE || delivery.data.shadow) return false;
  return !watchOf(ledger.catalog(delivery.tenantId), ledger.queue(delivery)).retrieving;
}

/** Lets a delivery be taken: now, or when its delay or retry wait is over. */
export function makeReady(ledger: Ledger, delivery: Delivery): void {
  const { notBefore, ...data } = delivery.data;
  if (notBefore !== undefined && notBefore > ledger.now) {
    ledger.update(delivery, { state: leavesLane(ledger, delivery) ? State.ready : State.timed });
    return;
  }
  const ready = ledger.update(delivery, { state: State.ready, data });
  const delayEnded = notBefore !== undefined && !data.shadow && !data.passes && !data.lease;
  if (delayEnded) announceArrival(ledger, ready);
}

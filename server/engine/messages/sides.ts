import type { Definition } from "../../catalog/kinds.ts";
import type { Watch } from "../../catalog/watch.ts";
import { isWatchedBy, UNWATCHED, watchOf } from "../../catalog/watch.ts";
import type { Ledger } from "../commit/ledger.ts";
import type { Plan } from "../commit/plan.ts";
import { planOf } from "../commit/plan.ts";
import type { QueueKey } from "../commit/query.ts";
import type { Delivery, DeliveryKey, Side } from "./delivery.ts";
import { LANE, READERS } from "./delivery.ts";
import type { DeliveryData } from "./delivery-data.ts";
import { isOpen } from "./delivery-data.ts";
import type { Arrival } from "./enqueue.ts";
import { makeReady } from "./make-ready.ts";

export function watchAt(ledger: Ledger, { tenantId, queueId }: QueueKey): Watch {
  const catalog = ledger.catalog(tenantId);
  const queue = catalog.byId("queue", queueId);
  return queue ? watchOf(catalog, queue) : UNWATCHED;
}

/** A message's two rows in a queue as they now are. It may have changed sides since it was seen. */
export function rowsAt(ledger: Ledger, seen: Omit<DeliveryKey, "side">): { message?: Delivery; shadow?: Delivery } {
  const rows = [ledger.find({ ...seen, side: LANE }), ledger.find({ ...seen, side: READERS })];
  return { message: rows.find((row) => row && !row.data.shadow), shadow: rows.find((row) => row?.data.shadow) };
}

/**
 * Adds a row for the delivery on one side. A member of a group joins blocked; the commit appoints each group's head.
 */
export function placeOnSide(
  plan: Plan,
  { tenantId, queueId, seq, messageId, priority, size, arrivedAt, group }: Omit<Delivery, "state" | "side" | "data">,
  side: Side,
  data: DeliveryData,
): Delivery {
  const state = group ? "blocked" : data.notBefore === undefined ? "ready" : "scheduled";
  return plan.insert({ tenantId, queueId, seq, side, messageId, state, priority, size, arrivedAt, group, data });
}

/** A shadow's data, made from its message's. A shadow does not expire, and neither acknowledges nor ends a command. */
export function shadowData(message: DeliveryData): DeliveryData {
  const { expiresAt: _expires, awaitedBy: _parent, follows: _follows, acknowledge: _owed, ...data } = message;
  return { ...data, shadow: true };
}

/** Gives a message on the readers' side to the queue's triggers: itself if one of them retrieves, or else a shadow. */
export function offerToTriggers(ledger: Ledger, delivery: Delivery): void {
  const plan = planOf(ledger);
  const { fingerprint, retrieving } = watchAt(plan, delivery);
  if (fingerprint === 0 || delivery.state === "stuck") return;
  const { data } = delivery;
  if (retrieving && delivery.state === "leased") {
    // A leased message moves to the lane only if its reader gives it back. Until then, messages that must follow it
    // wait.
    if (data.unmatched) plan.update(delivery, { data: { ...data, unmatched: undefined } });
    return;
  }
  const shadow = plan.find({ ...delivery, side: LANE });
  if (!retrieving) {
    if (shadow) return;
    plan.update(delivery, { data: { ...data, offered: fingerprint } });
    placeOnSide(plan, delivery, LANE, shadowData(data));
    return;
  }
  plan.remove(delivery);
  if (!shadow) {
    placeOnSide(plan, delivery, LANE, { ...data, offered: undefined });
    return;
  }
  // The message takes its shadow's place, with what the peek triggers have done so far.
  const { actions, passes } = shadow.data;
  const merged = plan.update(shadow, { data: { ...data, actions, passes, offered: undefined } });
  if (merged.state !== "blocked") makeReady(plan, merged);
}

/** Whether a retrieving trigger has yet to see a message on the readers' side. */
export function isOwed(ledger: Ledger, delivery: Delivery): boolean {
  return ledger.state(ledger.queue(delivery)).retrieving && !delivery.data.unmatched;
}

/** For a message on the readers' side that no reader has. Returns whether it has gone to the lane. */
export function passOnIfOwed(ledger: Ledger, delivery: Delivery): boolean {
  const owed = isOwed(ledger, delivery);
  if (owed) offerToTriggers(ledger, delivery);
  return owed;
}

/** Whether the queue's peek triggers have yet to see the message, or to finish acting on it. */
function needsShadow(watch: Watch, { offered, actions = [] }: DeliveryData): boolean {
  if (watch.fingerprint === 0 || watch.retrieving) return false;
  return (
    offered !== watch.fingerprint || actions.some((action) => isOpen(action) && isWatchedBy(watch, action.trigger))
  );
}

/** Moves a message from the lane's side to the readers'. It keeps its actions' progress, in case it comes back. */
export function leaveForReaders(ledger: Ledger, delivery: Delivery): void {
  const plan = planOf(ledger);
  const watch = watchAt(plan, delivery);
  const { retryAt: _retry, resumed: _resumed, ...data } = delivery.data;
  if (needsShadow(watch, data)) {
    placeOnSide(plan, delivery, READERS, { ...data, offered: watch.fingerprint });
    const shadow = plan.update(delivery, { data: shadowData(data) });
    if (shadow.state !== "blocked") makeReady(plan, shadow);
  } else {
    plan.remove(delivery);
    placeOnSide(plan, delivery, READERS, data);
  }
}

export function retireShadow(ledger: Ledger, shadow: Delivery): void {
  planOf(ledger).remove(shadow);
  noteOnMessage(ledger, shadow);
}

/** Notes on the message itself what the peek triggers have done with its shadow, so that none acts twice. */
export function noteOnMessage(ledger: Ledger, shadow: Delivery): void {
  const plan = planOf(ledger);
  const { actions, passes } = shadow.data;
  const { fingerprint, retrieving } = watchAt(plan, shadow);
  // A shadow is never seen by retrieving triggers.
  const offered = retrieving ? undefined : shadow.data.offered;
  const hasNews = actions !== undefined || offered !== fingerprint;
  const message = hasNews ? plan.find({ ...shadow, side: READERS }) : undefined;
  if (message) plan.update(message, { data: { ...message.data, actions, passes, offered } });
}

/**
 * Adds a shadow, so that a queue's peek triggers retry a dead letter's failed actions. The message itself never left.
 */
export function enqueueShadow(ledger: Ledger, queue: Definition<"queue">, arrival: Arrival): Delivery {
  const plan = planOf(ledger);
  const key = { tenantId: queue.tenantId, queueId: queue.id, seq: ++plan.edit(queue).lastSeq };
  return placeOnSide(plan, { ...arrival, ...key, arrivedAt: plan.now }, LANE, shadowData(arrival.data));
}

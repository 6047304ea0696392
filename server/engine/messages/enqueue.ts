import type { Definition } from "../../catalog/kinds.ts";
import { watchOf } from "../../catalog/watch.ts";
import type { Ledger } from "../commit/ledger.ts";
import { type Delivery, type DeliveryData, LANE, READERS, type Side, State } from "./delivery.ts";
import { announceArrival, leavesLane } from "./make-ready.ts";

/** What a queue needs to know of a message. A Delivery is one. */
export type Arrival = Pick<Delivery, "messageId" | "priority" | "size" | "group" | "data">;

/** A member of a group joins blocked; the commit appoints each group's head. */
function stateOnJoining(group: string | null, data: DeliveryData): State {
  return group ? State.blocked : data.notBefore === undefined ? State.ready : State.timed;
}

/** Adds a row for the delivery on one side. */
export function placeOnSide(ledger: Ledger, delivery: Delivery, side: Side, data: DeliveryData): Delivery {
  return ledger.insert({ ...delivery, side, state: stateOnJoining(delivery.group, data), parkedOn: null, data });
}

/** A copy for peek triggers to act on, whatever becomes of the message itself. */
export function castShadow(ledger: Ledger, delivery: Delivery): void {
  const { expiresAt: _expires, unmatched: _unmatched, offered: _offered, ...data } = delivery.data;
  placeOnSide(ledger, delivery, LANE, { ...data, shadow: true });
}

/** Puts a message at the end of a queue, with no check that the queue will have it. */
export function enqueue(ledger: Ledger, queue: Definition<"queue">, arrival: Arrival): Delivery {
  const state = ledger.state(queue);
  const { messageId, priority, size, group, data } = arrival;
  const watch = watchOf(ledger.catalog(queue.tenantId), queue);
  const watched = watch.stamp !== 0;
  // Either way it must not overtake earlier messages that are still changing sides after a change of triggers.
  const behindTakeUp = watched && state.takenUpTo !== null;
  const side = !behindTakeUp && (watch.retrieving || state.withLane > 0) ? LANE : READERS;
  const shadowed = watched && !behindTakeUp && side === READERS;

  const delivery = ledger.insert({
    tenantId: queue.tenantId,
    queueId: queue.id,
    seq: ++state.lastSeq,
    side,
    messageId,
    state: stateOnJoining(group, data),
    priority,
    size,
    arrivedAt: ledger.now,
    place: null,
    group,
    parkedOn: null,
    data: shadowed ? { ...data, offered: watch.stamp } : data,
  });
  if (shadowed) castShadow(ledger, delivery);
  state.arrived++;
  state.arrivedBytes += size;
  if (data.notBefore === undefined) announceArrival(ledger, delivery);
  else if (!group && leavesLane(ledger, delivery)) return ledger.update(delivery, { state: State.ready });
  return delivery;
}

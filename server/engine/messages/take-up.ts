import { watchOf } from "../../catalog/watch.ts";
import type { CommitHooks } from "../commit/hooks.ts";
import type { Ledger } from "../commit/ledger.ts";
import { deliveryQuery, type QueueKey } from "../commit/query.ts";
import { type Delivery, LANE, READERS, State } from "./delivery.ts";
import { castShadow, placeOnSide } from "./enqueue.ts";
import { leavesLane, makeReady } from "./make-ready.ts";
import { hasParked, type QueueState } from "./queue-state.ts";

const TAKE_UP_BATCH = 2000;

const restingAfter = deliveryQuery<QueueKey & { seq: number }>(
  "resting-after",
  { seq: "int8" },
  `d.seq > k.seq and (d.side = ${READERS} or d.state in (${State.timed}, ${State.parked}))
   order by d.seq, d.side limit ${TAKE_UP_BATCH}`,
);

/** Gives a message on the readers' side to the queue's triggers, unless they have seen it as they now are. */
export function offerToTriggers(ledger: Ledger, delivery: Delivery): void {
  const watch = watchOf(ledger.catalog(delivery.tenantId), ledger.queue(delivery));
  // Without its passes, a time to wait for is a delay and not a retry.
  const { unmatched: _unmatched, passes: _passes, offered, ...data } = delivery.data;
  if (delivery.state === State.stuck || (offered ?? 0) === watch.stamp) return;
  if (watch.stamp === 0) {
    if (delivery.data.unmatched) ledger.update(delivery, { data });
    return;
  }
  // A reader has it, and it is offered again if the reader gives it back.
  if (watch.retrieving && delivery.state === State.leased) return;
  const shadow = ledger.find({ ...delivery, side: LANE });
  if (!watch.retrieving) {
    ledger.update(delivery, { data: { ...data, offered: watch.stamp } });
    if (!shadow) castShadow(ledger, delivery);
    return;
  }
  ledger.remove(delivery);
  if (!shadow) placeOnSide(ledger, delivery, LANE, data);
  else {
    const state = shadow.state === State.blocked || !shadow.data.passes ? shadow.state : State.ready;
    const { actions, passes, notBefore } = shadow.data;
    ledger.update(shadow, { state, data: { ...data, actions, passes, notBefore: passes ? undefined : notBefore } });
  }
}

/** Offers the next batch of waiting messages to triggers that have changed. */
export function continueTakeUp(ledger: Ledger, state: QueueState): void {
  if (state.takenUpTo === null) return;
  const rows = ledger.read(restingAfter, { tenantId: state.tenantId, queueId: state.id, seq: state.takenUpTo });
  if (!rows) return;
  for (const row of rows) {
    const delivery = ledger.latest(row);
    if (delivery?.side === READERS) offerToTriggers(ledger, delivery);
    else if (delivery?.state === State.timed || delivery?.state === State.parked) {
      // Its retry may belong to a trigger or a rule that is gone. If not, the pass sends it back to wait.
      if (delivery.data.passes)
        ledger.update(delivery, { state: State.ready, data: { ...delivery.data, notBefore: undefined } });
      else makeReady(ledger, delivery);
    }
  }
  const last = rows.at(-1);
  // The batch may have ended between a message's two rows.
  if (last && rows.length === TAKE_UP_BATCH) state.takenUpTo = last.seq - 1;
  else {
    state.takenUpTo = null;
    const arrivedMeanwhile = [...ledger.page(state.tenantId, state.id).rows.values()];
    for (const { stored, current } of arrivedMeanwhile)
      if (!stored && current?.side === READERS) offerToTriggers(ledger, current);
  }
}

/** Notices, in the first commit that touches a queue after its triggers changed, that a take-up is needed. */
export const takeUpHooks: CommitHooks = {
  opening(ledger, state) {
    const catalog = ledger.catalog(state.tenantId);
    const queue = catalog.byId("queue", state.id);
    if (!queue) return;
    const { stamp, serialized } = watchOf(catalog, queue);
    if (stamp === state.stamp) return;
    state.stamp = stamp;
    if (!serialized) Object.assign(state, { head: 0, headWaits: false });
    const withReaders = stamp === 0 ? state.unmatched : state.depth - state.withLane;
    state.takenUpTo = withReaders > 0 || state.timed > 0 || hasParked(state) ? 0 : null;
  },
};

/** For a delivery that reached the lane with its delay still running, because no retrieving trigger wanted it. */
export function passOnDelayed(ledger: Ledger, delivery: Delivery): void {
  if (!leavesLane(ledger, delivery)) {
    makeReady(ledger, delivery);
    return;
  }
  ledger.remove(delivery);
  offerToTriggers(ledger, placeOnSide(ledger, delivery, READERS, delivery.data));
}

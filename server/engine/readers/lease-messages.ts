import type { Definition } from "../../catalog/kinds.ts";
import type { Ledger } from "../commit/ledger.ts";
import { takeReady } from "../commit/take-ready.ts";
import { expire } from "../messages/dead-letter.ts";
import { type Delivery, hasExpired, READERS, State } from "../messages/delivery.ts";
import { continueTakeUp, offerToTriggers } from "../messages/take-up.ts";

/** One answer holds this many bytes of bodies, or one message. */
const MAX_RECEIVE_BYTES = 8 * 1024 * 1024;

export interface Leased {
  deliveries: Delivery[];
  /** Another look would find more at once. */
  more: boolean;
}

export function leaseMessages(
  ledger: Ledger,
  queue: Definition<"queue">,
  max: number,
  leaseSeconds: number,
  by: string,
): Leased {
  const state = ledger.state(queue);
  state.readAt = ledger.now;
  // Triggers that have just changed see the waiting messages first.
  continueTakeUp(ledger, state);
  if (state.takenUpTo !== null) return { deliveries: [], more: true };

  const until = Math.ceil(ledger.now + leaseSeconds * 1000);
  const deliveries: Delivery[] = [];
  for (const ready of takeReady(
    ledger,
    { tenantId: queue.tenantId, queueId: queue.id },
    READERS,
    max,
    MAX_RECEIVE_BYTES,
  )) {
    if (hasExpired(ready, ledger.now)) {
      expire(ledger, ready);
      continue;
    }
    const data = { ...ready.data, lease: (ready.data.lease ?? 0) + 1, leasedUntil: until };
    deliveries.push(ledger.update(ready, { state: State.leased, data }));
    ledger.record(ready, { type: "received", by, until });
  }
  return { deliveries, more: state.ready[READERS] > 0 };
}

/** Ends a lease that no reader was told of. That is no failure of the message's, so its backout count stays. */
export function giveBackUnseen(ledger: Ledger, delivery: Delivery): void {
  const { leasedUntil: _lease, ...data } = delivery.data;
  const detail = "The server had no room for the answer, so no reader saw it.";
  ledger.record(delivery, { type: "backedOut", cause: "released", backoutCount: data.backoutCount ?? 0, detail });
  offerToTriggers(ledger, ledger.update(delivery, { state: State.ready, data }));
}

import type { Definition } from "../../catalog/kinds.ts";
import { keepGroupOrder } from "../commit/group-heads.ts";
import type { Ledger } from "../commit/ledger.ts";
import { planOf } from "../commit/plan.ts";
import { takeReady } from "../commit/take-ready.ts";
import { expire } from "../messages/dead-letter.ts";
import { type Delivery, hasExpired, READERS } from "../messages/delivery.ts";
import type { DeliveryData } from "../messages/delivery-data.ts";
import { awaitsReview, isReadable, newToken } from "../messages/queue-state.ts";
import { offerToTriggers, passOnIfOwed } from "../messages/sides.ts";
import { noteReader } from "./presence.ts";

/** One answer holds this many bytes of bodies, or one message. */
const MAX_RECEIVE_BYTES = 8 * 1024 * 1024;

/** Who receives, and from which IP address. */
export interface Reader {
  by: string;
  address: string | undefined;
}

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
  { by, address }: Reader,
): Leased {
  const plan = planOf(ledger);
  const state = plan.state(queue);
  noteReader(ledger, queue);
  const taken = isReadable(state) ? takeReady(plan, queue, READERS, { count: max, bytes: MAX_RECEIVE_BYTES }) : [];
  const wanted = taken.filter((ready) => {
    if (!hasExpired(ready, ledger.now)) return !passOnIfOwed(ledger, ready);
    expire(ledger, ready);
    return false;
  });

  const leasedUntil = Math.ceil(ledger.now + leaseSeconds * 1000);
  const deliveries = keepGroupOrder(plan, plan.open(queue.tenantId, queue.id), READERS, wanted).map((ready) => {
    // A peek trigger acts on it even if the review would come too late.
    const unseen = !state.retrieving && awaitsReview(state, ready.seq) && ready.data.offered !== state.fingerprint;
    if (unseen) offerToTriggers(ledger, ready);
    const latest = unseen ? (ledger.latest(ready) as Delivery) : ready;
    const data = { ...latest.data, lease: (latest.data.lease ?? 0) + 1, receipt: newToken() };
    ledger.record(ready, { type: "received", by, address, until: leasedUntil });
    return plan.update(latest, { state: "leased", leasedUntil, data });
  });
  return { deliveries, more: isReadable(state) };
}

export function extendLease(ledger: Ledger, delivery: Delivery, leaseSeconds: number): void {
  planOf(ledger).update(delivery, { state: "leased", leasedUntil: Math.ceil(ledger.now + leaseSeconds * 1000) });
}

/** Ends a lease, and leaves the backout count as it is. With `notBefore`, the message cannot be taken until then. */
export function returnLease(
  ledger: Ledger,
  delivery: Delivery,
  changes: Pick<DeliveryData, "notBefore" | "failedRuns"> = {},
): void {
  const state = changes.notBefore === undefined ? "ready" : "scheduled";
  passOnIfOwed(ledger, planOf(ledger).update(delivery, { state, data: { ...delivery.data, ...changes } }));
}

/** Ends a lease that no reader was told of. That is no failure of the message's. */
export function giveBackUnseen(ledger: Ledger, delivery: Delivery): void {
  const { backoutCount = 0 } = delivery.data;
  const detail = "The server had no room for the answer, so no reader saw it.";
  ledger.record(delivery, { type: "backedOut", cause: "released", backoutCount, detail });
  returnLease(ledger, delivery);
}

import type { Definition } from "../../catalog/kinds.ts";
import { keepGroupOrder } from "../commit/group-heads.ts";
import type { Ledger } from "../commit/ledger.ts";
import { planOf } from "../commit/plan.ts";
import { takeReady } from "../commit/take-ready.ts";
import { backOut } from "../messages/back-out.ts";
import { expire } from "../messages/dead-letter.ts";
import { afterLease, type Delivery, hasExpired, READERS } from "../messages/delivery.ts";
import type { DeliveryData } from "../messages/delivery-data.ts";
import { endDelay } from "../messages/make-ready.ts";
import { awaitsReview, isReadable, newToken } from "../messages/queue-state.ts";
import { offerToTriggers, passOnIfOwed } from "../messages/sides.ts";
import { noteReader } from "./presence.ts";
import { followersIn, isFreeToLease } from "./runs.ts";

/** One answer holds this many bytes of bodies, or one message. */
const MAX_RECEIVE_BYTES = 8 * 1024 * 1024;

/** Who receives, and from which IP address. */
export interface Reader {
  by: string;
  address: string | undefined;
}

export interface LeaseTerms {
  max: number;
  /** With 0, the lease ends as it begins. */
  leaseSeconds: number;
  /** A group's head comes with as many of its next members as there is room for. */
  runs?: boolean;
  /** Marks the leases as those of a receive that may be repeated. */
  receiveKey?: string;
}

export interface Leased {
  deliveries: Delivery[];
  /** Another look would find more at once. */
  more: boolean;
}

function endOfLease({ now }: Ledger, leaseSeconds: number): number {
  return Math.ceil(now + leaseSeconds * 1000);
}

export function leaseMessages(
  ledger: Ledger,
  queue: Definition<"queue">,
  { max, leaseSeconds, runs, receiveKey }: LeaseTerms,
  { by, address }: Reader,
): Leased {
  const plan = planOf(ledger);
  const state = plan.state(queue);
  noteReader(ledger, queue);
  const followersOf = runs ? followersIn(plan, queue, max - 1) : undefined;
  const room = { count: max, bytes: MAX_RECEIVE_BYTES };
  const taken = isReadable(state) ? takeReady(plan, queue, READERS, room, followersOf) : [];
  const wanted = taken.filter((ready) => {
    if (!hasExpired(ready, ledger.now)) return !passOnIfOwed(ledger, ready);
    expire(ledger, ready);
    return false;
  });

  const leasedUntil = endOfLease(ledger, leaseSeconds);
  const deliveries = keepGroupOrder(plan, plan.open(queue.tenantId, queue.id), READERS, wanted).map((next) => {
    const follows = next.state === "blocked" || undefined;
    const ready = follows && next.data.notBefore !== undefined ? endDelay(plan, next) : next;
    // The review has not reached this message, so it gets its shadow now, before a reader can remove it.
    const unseen = !state.retrieving && awaitsReview(state, ready.seq) && ready.data.offered !== state.fingerprint;
    if (unseen) offerToTriggers(ledger, ready);
    const latest = unseen ? (ledger.latest(ready) as Delivery) : ready;
    const { lease = 0, receivedAt, firstReceivedAt = receivedAt } = latest.data;
    const data = { ...latest.data, lease: lease + 1, receipt: newToken(), receivedAt: ledger.now };
    if (lease > 0 || runs || receiveKey) Object.assign(data, { firstReceivedAt, follows, receiveKey });
    ledger.record(ready, { type: "received", by, address, until: leasedUntil });
    return plan.update(latest, { state: "leased", leasedUntil, data });
  });
  if (leaseSeconds === 0) for (const leased of deliveries) backOut(ledger, leased, { cause: "leaseExpired" });
  return { deliveries, more: isReadable(state) };
}

/**
 * `receiveKey` is given by a repeat of the receive. Any other extension shows that the reader got its answer, so the
 * key is cleared and the receive can no longer be repeated.
 */
export function extendLease(ledger: Ledger, delivery: Delivery, leaseSeconds: number, receiveKey?: string): Delivery {
  const data = delivery.data.receiveKey === receiveKey ? delivery.data : { ...delivery.data, receiveKey };
  return planOf(ledger).update(delivery, { state: "leased", leasedUntil: endOfLease(ledger, leaseSeconds), data });
}

/**
 * Gives a message whose lease has ended back to its reader, and takes back the backout that the end counted. Returns
 * false if the message must first wait, or is no longer for readers.
 */
export function resumeLease(ledger: Ledger, delivery: Delivery, leaseSeconds: number, reader: Reader): boolean {
  if (delivery.state !== "ready" || !isFreeToLease(planOf(ledger), delivery)) return false;
  const { backoutCount = 0, deadLetter } = delivery.data;
  const data = { ...delivery.data, backoutCount: Math.max(backoutCount - 1, deadLetter?.backoutCount ?? 0) };
  extendLease(ledger, planOf(ledger).update(delivery, { data }), leaseSeconds);
  ledger.record(delivery, { type: "received", ...reader, until: endOfLease(ledger, leaseSeconds) });
  return true;
}

/** Ends a lease, and leaves the backout count as it is. With `notBefore`, the message cannot be taken until then. */
export function returnLease(
  ledger: Ledger,
  delivery: Delivery,
  changes: Pick<DeliveryData, "notBefore" | "failedRuns"> = {},
): void {
  const returned = afterLease({ ...delivery.data, ...changes }, changes.notBefore !== undefined);
  passOnIfOwed(ledger, planOf(ledger).update(delivery, returned));
}

/** Ends a lease that no reader was told of. The message's backout count does not rise. */
export function giveBackUnseen(ledger: Ledger, delivery: Delivery): void {
  const { backoutCount = 0 } = delivery.data;
  const detail = "The server had no room for the answer, so no reader saw it.";
  ledger.record(delivery, { type: "backedOut", cause: "released", backoutCount, detail });
  returnLease(ledger, delivery);
}

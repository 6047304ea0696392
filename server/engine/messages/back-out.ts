import type { Ledger } from "../commit/ledger.ts";
import { planOf } from "../commit/plan.ts";
import { deadLetter } from "./dead-letter.ts";
import { afterLease, type Delivery } from "./delivery.ts";
import { passOnIfOwed } from "./sides.ts";

export interface Backout {
  cause: "released" | "leaseExpired" | "rolledBack";
  /** When it may be taken again, if not at once. */
  until?: number;
  detail?: string;
}

/** Returns a delivery to its place after a failure, or moves it to the backout queue at the threshold. */
export function backOut(ledger: Ledger, delivery: Delivery, { cause, until, detail }: Backout): void {
  const { backoutCount: before = 0, ...rest } = delivery.data;
  const backoutCount = before + 1;
  const threshold = ledger.queue(delivery).settings.backoutThreshold;
  // A message that was backed out to this queue has a full set of tries here.
  const tries = backoutCount - (rest.deadLetter?.backoutCount ?? 0);
  const last = threshold > 0 && tries >= threshold;
  const wait = cause === "rolledBack" ? { retryAt: until } : { notBefore: until };
  const returned = planOf(ledger).update(delivery, afterLease({ ...rest, backoutCount, ...wait }, until !== undefined));
  ledger.record(delivery, { type: "backedOut", cause, backoutCount, until: last ? undefined : until, detail });
  if (last) deadLetter(ledger, returned, "backout", `It was backed out ${tries} times.${detail ? ` ${detail}` : ""}`);
  else if (cause !== "rolledBack") passOnIfOwed(ledger, returned);
}

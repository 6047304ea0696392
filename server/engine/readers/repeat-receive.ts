import type { Definition } from "../../catalog/kinds.ts";
import type { Ledger } from "../commit/ledger.ts";
import { planOf } from "../commit/plan.ts";
import { type Delivery, READERS } from "../messages/delivery.ts";
import { findKey } from "../messages/idempotency-keys.ts";
import { extendLease, type Leased, type LeaseTerms, leaseMessages, type Reader } from "./lease-messages.ts";
import { holdsLease } from "./receipt.ts";

const REPEATABLE_MS = 5 * 60_000;

/** The deliveries with these sequence numbers, if each is still just as the receive left it. */
function stillLeased(ledger: Ledger, queue: Definition<"queue">, numbers: string, key: string): Delivery[] | undefined {
  // The list is stored as the key's digest, which an erasure empties.
  if (!/^\d{1,14}(,\d{1,14})*$/.test(numbers)) return undefined;
  const found = numbers
    .split(",")
    .map((seq) => ledger.find({ tenantId: queue.tenantId, queueId: queue.id, seq: Number(seq), side: READERS }));
  const untouched = (it: Delivery | undefined): it is Delivery => holdsLease(ledger, it) && it?.data.receiveKey === key;
  return found.every(untouched) ? found : undefined;
}

/**
 * A receive with a key, for a reader whose answer may be lost. Its repeat gets the same messages and receipts, leased
 * from now. If any of them has changed since, the repeat is an ordinary receive.
 */
export function leaseRepeatably(
  ledger: Ledger,
  queue: Definition<"queue">,
  terms: LeaseTerms & { receiveKey: string },
  reader: Reader,
): Leased {
  const plan = planOf(ledger);
  const { receiveKey, leaseSeconds } = terms;
  // A control character keeps it apart from senders' keys.
  const key = `\u001fr ${receiveKey}`;
  const earlier = findKey(plan, queue, key);
  const same = earlier && stillLeased(ledger, queue, earlier.digest, receiveKey);
  if (same) return { deliveries: same.map((it) => extendLease(ledger, it, leaseSeconds, receiveKey)), more: false };

  const leased = leaseMessages(ledger, queue, terms, reader);
  const [first] = leased.deliveries;
  if (first && !earlier) {
    const { tenantId, id: queueId, createdVersion: queueVersion } = queue;
    const digest = leased.deliveries.map(({ seq }) => seq).join();
    const use = { messageId: first.messageId, digest, expiresAt: ledger.now + REPEATABLE_MS };
    plan.keys.set(`${queueId} ${key}`, { tenantId, queueId, key, queueVersion, ...use });
  }
  return leased;
}

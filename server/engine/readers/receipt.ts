import type { Definition } from "../../catalog/kinds.ts";
import type { Ledger } from "../commit/ledger.ts";
import { type Delivery, READERS } from "../messages/delivery.ts";

/** Names one lease of one delivery. */
export function receiptOf({ queueId, seq, data }: Delivery): string {
  return `rcp_${queueId}_${seq}_${data.receipt}`;
}

export function holdsLease({ now }: Ledger, delivery: Delivery | undefined): boolean {
  return delivery?.state === "leased" && delivery.leasedUntil > now;
}

/** The readers' delivery with the receipt's sequence number, whatever has become of the lease. */
export function findReceived(ledger: Ledger, queue: Definition<"queue">, receipt: string): Delivery | undefined {
  const seq = /^rcp_\d+_(\d{1,14})_\d+$/.exec(receipt)?.[1];
  return seq
    ? ledger.find({ tenantId: queue.tenantId, queueId: queue.id, seq: Number(seq), side: READERS })
    : undefined;
}

/** The delivery, if the receipt is for this queue and its lease still runs. */
export function findLeased(ledger: Ledger, queue: Definition<"queue">, receipt: string): Delivery | undefined {
  const delivery = findReceived(ledger, queue, receipt);
  return delivery && holdsLease(ledger, delivery) && receiptOf(delivery) === receipt ? delivery : undefined;
}

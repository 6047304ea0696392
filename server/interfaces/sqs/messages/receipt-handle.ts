import type { Definition } from "../../../catalog/kinds.ts";
import type { Ledger } from "../../../engine/commit/ledger.ts";
import type { Delivery } from "../../../engine/messages/delivery.ts";
import { findReceived, holdsLease, receiptOf } from "../../../engine/readers/receipt.ts";
import { quoted } from "../parameter-errors.ts";
import { SqsError } from "../sqs-error.ts";

/** A receipt handle can be used after its lease has ended, so it also holds the message's id. */
export function handleOf(delivery: Delivery): string {
  return `${receiptOf(delivery)}_${delivery.messageId}`;
}

/** The message, unless it has left the readers, and whether the handle is that of a lease that still runs. */
export function findHandled(
  ledger: Ledger,
  queue: Definition<"queue">,
  handle: string,
): { delivery: Delivery; current: boolean } | undefined {
  const [, receipt = "", queueId, messageId] = /^(rcp_(\d{1,10})_\d{1,14}_\d{1,10})_([0-9a-f]{32})$/.exec(handle) ?? [];
  if (Number(queueId) !== queue.id) {
    const message = `The input receipt handle "${quoted(handle)}" is not a valid receipt handle.`;
    throw new SqsError("ReceiptHandleIsInvalid", message);
  }
  const delivery = findReceived(ledger, queue, receipt);
  if (!delivery?.data.lease || delivery.messageId !== messageId) return undefined;
  return { delivery, current: holdsLease(ledger, delivery) && receiptOf(delivery) === receipt };
}

import { z } from "zod";
import type { Definition } from "../../../catalog/kinds.ts";
import type { Ledger } from "../../../engine/commit/ledger.ts";
import { backOut } from "../../../engine/messages/back-out.ts";
import { consume } from "../../../engine/messages/consume.ts";
import type { Delivery } from "../../../engine/messages/delivery.ts";
import { extendLease, type Reader, resumeLease } from "../../../engine/readers/lease-messages.ts";
import { commitAsReader } from "../../../engine/readers/settle-leases.ts";
import { type Action, action, type Call } from "../action.ts";
import { invalidValue, missing } from "../parameter-errors.ts";
import { SqsError } from "../sqs-error.ts";
import { batchResult, checkBatch, orFault } from "./batch.ts";
import { messageQueueOf } from "./message-queue.ts";
import { findHandled } from "./receipt-handle.ts";
import { MAX_VISIBILITY_SECONDS } from "./values.ts";

const EXPIRED = "The receipt handle has expired";
const UNAVAILABLE = "Message does not exist or is not available for visibility timeout change";

interface Entry {
  ReceiptHandle: string;
  VisibilityTimeout?: number;
}

interface Settling {
  ledger: Ledger;
  queue: Definition<"queue">;
  fifo: boolean;
  inBatch: boolean;
  reader: Reader;
}

/** Settles one entry. If the entry is at fault, it throws before it has changed anything. */
type Settle = (settling: Settling, entry: Entry) => undefined;

/** SQS names the same fault differently in a batch. */
function staleHandle({ inBatch }: Settling, { ReceiptHandle }: Entry, reason: string): SqsError {
  return inBatch
    ? new SqsError("ReceiptHandleIsInvalid", reason)
    : invalidValue("ReceiptHandle", ReceiptHandle, `${reason}.`);
}

/** On a standard queue any handle that a message has had will do. On a FIFO queue, only while its lease runs. */
function messageOf(settling: Settling, entry: Entry): Delivery | undefined {
  const found = findHandled(settling.ledger, settling.queue, entry.ReceiptHandle);
  if (found && settling.fifo && !found.current) throw staleHandle(settling, entry, EXPIRED);
  return found?.delivery;
}

const remove: Settle = (settling, entry) => {
  const delivery = messageOf(settling, entry);
  if (delivery) consume(settling.ledger, delivery, "reader");
};

const changeVisibility: Settle = (settling, entry) => {
  const { ledger, reader } = settling;
  const seconds = entry.VisibilityTimeout;
  if (seconds === undefined) throw missing("VisibilityTimeout");
  if (seconds < 0 || seconds > MAX_VISIBILITY_SECONDS) {
    const reason = `VisibilityTimeout must be an integer between 0 and ${MAX_VISIBILITY_SECONDS}.`;
    throw invalidValue("VisibilityTimeout", seconds, reason);
  }
  const delivery = messageOf(settling, entry);
  if (!delivery) throw staleHandle(settling, entry, UNAVAILABLE);
  if (seconds === 0) {
    if (delivery.state === "leased") backOut(ledger, delivery, { cause: "released" });
    return;
  }
  const elapsed = Math.floor((ledger.now - (delivery.data.receivedAt ?? ledger.now)) / 1000);
  if (elapsed + seconds > MAX_VISIBILITY_SECONDS) {
    const reason = `Total VisibilityTimeout for the message is beyond the limit [${MAX_VISIBILITY_SECONDS} seconds].`;
    throw invalidValue("VisibilityTimeout", seconds, reason);
  }
  if (delivery.state === "leased") extendLease(ledger, delivery, seconds);
  else if (!resumeLease(ledger, delivery, seconds, reader)) throw staleHandle(settling, entry, UNAVAILABLE);
};

/** Settles all the entries in one commit. Gives each entry's fault, if it has one. */
async function settleAll(
  call: Call,
  url: string,
  entries: Entry[],
  settle: Settle,
  inBatch: boolean,
): Promise<(SqsError | undefined)[]> {
  const { ref, fifo } = await messageQueueOf(call, url, "receive");
  const reader = { by: call.scope.actor.name, address: call.address };
  return commitAsReader(call.services, call.scope, ref, entries.length, (ledger, queue) =>
    entries.map((entry) => orFault(() => settle({ ledger, queue, fifo, inBatch, reader }, entry))),
  );
}

function single(input: z.ZodType<Entry & { QueueUrl: string }>, settle: Settle): Action<Entry & { QueueUrl: string }> {
  return action(input, async (call, entry) => {
    const [fault] = await settleAll(call, entry.QueueUrl, [entry], settle, false);
    if (fault) throw fault;
    return undefined;
  });
}

function batch(name: string, entry: z.ZodType<Entry & { Id: string }>, settle: Settle): Action {
  const input = z.object({ QueueUrl: z.string(), Entries: z.array(entry).default([]) });
  return action(input, async (call, { QueueUrl, Entries: entries }) => {
    checkBatch(name, entries);
    return batchResult(entries, await settleAll(call, QueueUrl, entries, settle, true));
  });
}

const OneHandle = z.object({ QueueUrl: z.string(), ReceiptHandle: z.string() });
const BatchEntry = z.object({ Id: z.string(), ReceiptHandle: z.string() });

export const DeleteMessage = single(OneHandle, remove);
export const DeleteMessageBatch = batch("DeleteMessageBatch", BatchEntry, remove);
export const ChangeMessageVisibility = single(OneHandle.extend({ VisibilityTimeout: z.int() }), changeVisibility);
export const ChangeMessageVisibilityBatch = batch(
  "ChangeMessageVisibilityBatch",
  BatchEntry.extend({ VisibilityTimeout: z.int().optional() }),
  changeVisibility,
);

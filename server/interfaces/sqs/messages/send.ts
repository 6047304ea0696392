import { hash } from "node:crypto";
import { z } from "zod";
import { MAX_SQS_MESSAGE_BYTES } from "../../../catalog/settings/sqs.ts";
import { bytesOfAttributes, withAttributes } from "../../../engine/messages/attributes.ts";
import { uuidOf } from "../../../engine/messages/message.ts";
import { type Put, putMessages } from "../../../engine/messages/put-messages.ts";
import { action, type Call } from "../action.ts";
import { invalid, invalidValue, missing } from "../parameter-errors.ts";
import { SqsError } from "../sqs-error.ts";
import { attributeDigest } from "./attribute-digest.ts";
import { batchResult, checkBatch, orFault } from "./batch.ts";
import { contentTypeOf, headersOf, labelOf, sequenceNumberOf } from "./crossing.ts";
import { type MessageQueue, messageQueueOf } from "./message-queue.ts";
import {
  GivenAttributes,
  LONGEST_TRACE_HEADER,
  normalised,
  readAttributes,
  readSystemAttribute,
} from "./read-attributes.ts";
import { checkToken, type Encoded, encoded, FORBIDDEN_CHARACTERS } from "./values.ts";

const MAX_DELAY_SECONDS = 900;
const DEDUPLICATION_SECONDS = 300;
const CHEAP_TO_HASH_BYTES = 4096;
/** A control character keeps these apart from the idempotency keys of other senders. */
export const DEDUPLICATION_PREFIX = "\u001fd ";

const NOT_FOR_THIS_QUEUE = "The request include parameter that is not valid for this queue type.";
const NO_DEDUPLICATION_ID =
  "The queue should either have ContentBasedDeduplication enabled or MessageDeduplicationId provided explicitly";

const Given = z.object({
  MessageBody: z.string(),
  DelaySeconds: z.int().optional(),
  MessageAttributes: GivenAttributes,
  MessageSystemAttributes: GivenAttributes,
  MessageDeduplicationId: z.string().optional(),
  MessageGroupId: z.string().optional(),
});
type Given = z.infer<typeof Given>;

/** The put, and its answer as far as that is known. */
interface Send {
  put: Put;
  answer: Record<string, string | undefined>;
}

function lacksDeduplicationId({ fifo, settings }: MessageQueue, given: Given): boolean {
  return fifo && !settings.contentBasedDeduplication && given.MessageDeduplicationId === undefined;
}

function checkParameters(queue: MessageQueue, given: Given, validBody: boolean): void {
  const { MessageBody, DelaySeconds: delay = 0, MessageGroupId, MessageDeduplicationId } = given;
  if (!MessageBody) throw missing("MessageBody");
  if (!validBody) throw new SqsError("InvalidMessageContents", FORBIDDEN_CHARACTERS);
  if (delay < 0 || delay > MAX_DELAY_SECONDS)
    throw invalidValue("DelaySeconds", delay, `DelaySeconds must be >= 0 and <= ${MAX_DELAY_SECONDS}.`);
  checkToken("MessageGroupId", MessageGroupId);
  checkToken("MessageDeduplicationId", MessageDeduplicationId);
  if (!queue.fifo && MessageDeduplicationId !== undefined)
    throw invalidValue("MessageDeduplicationId", MessageDeduplicationId, NOT_FOR_THIS_QUEUE);
  if (queue.fifo && delay > 0) throw invalidValue("DelaySeconds", delay, NOT_FOR_THIS_QUEUE);
  if (queue.fifo && MessageGroupId === undefined) throw missing("MessageGroupId");
  if (lacksDeduplicationId(queue, given)) throw invalid(NO_DEDUPLICATION_ID);
}

function traceHeaderOf({ traceHeader }: Call): string | undefined {
  return traceHeader && traceHeader.length <= LONGEST_TRACE_HEADER ? traceHeader : undefined;
}

/** SQS words this differently for an entry of a batch, which has an Id. */
function tooLong(given: Given, most: number): SqsError {
  const fault = "Id" in given ? "cannot be validated" : "are invalid";
  const message = `One or more parameters ${fault}. Reason: Message must be shorter than ${most} bytes.`;
  return new SqsError("InvalidParameterValue", message, "too_large");
}

function prepare(call: Call, queue: MessageQueue, given: Given, { body, valid }: Encoded): Send {
  const { fifo, settings } = queue;
  checkParameters(queue, given, valid);
  const sent = readAttributes(given.MessageAttributes);
  const trace = readSystemAttribute(given.MessageSystemAttributes);
  if (body.length + bytesOfAttributes(sent) > settings.maxMessageBytes) throw tooLong(given, settings.maxMessageBytes);
  const attributes = sent.map(normalised);
  const group = given.MessageGroupId;
  const deduplicationId = fifo ? (given.MessageDeduplicationId ?? hash("sha256", body)) : undefined;
  const sqs = { groupId: fifo ? undefined : group, deduplicationId, traceHeader: trace?.[2] ?? traceHeaderOf(call) };
  const md5 = hash("md5", body);
  const put: Put = {
    body,
    contentType: contentTypeOf(given.MessageBody),
    label: labelOf(attributes),
    headers: headersOf(attributes),
    delaySeconds: fifo ? settings.delaySeconds : (given.DelaySeconds ?? settings.delaySeconds),
    ttlSeconds: settings.messageRetentionSeconds ?? undefined,
    own: { sqs: withAttributes(sqs, attributes), bodyMd5: body.length > CHEAP_TO_HASH_BYTES ? md5 : undefined },
  };
  const answer: Send["answer"] = {
    MessageId: undefined,
    MD5OfMessageBody: md5,
    MD5OfMessageAttributes: attributeDigest(sent),
    MD5OfMessageSystemAttributes: trace && attributeDigest([trace]),
  };
  if (fifo) {
    const scope = settings.deduplicationScope === "messageGroup" ? group : "";
    put.group = group;
    put.deduplicate = { key: `${DEDUPLICATION_PREFIX}${scope} ${deduplicationId}`, seconds: DEDUPLICATION_SECONDS };
    put.numbered = (seq) => {
      answer.SequenceNumber = sequenceNumberOf(seq);
    };
  }
  return { put, answer };
}

/** Puts the messages, and fills in the ids in their answers. */
async function sendAll({ services, scope }: Call, { ref }: MessageQueue, sends: Send[]): Promise<void> {
  const puts = sends.map(({ put }) => put);
  const ids = await putMessages(services, scope, ref, puts);
  for (const [index, { answer }] of sends.entries()) answer.MessageId = uuidOf(ids[index] as string);
  if (sends.length > 0) services.refusals.acceptedPut(scope.tenantId, ref);
}

/** The size of an entry, whether or not it is valid. */
function bytesOf({ MessageAttributes = {} }: Given, { body }: Encoded): number {
  let bytes = body.length;
  for (const [name, { DataType = "", StringValue = "", BinaryValue = "" }] of Object.entries(MessageAttributes))
    bytes += Buffer.byteLength(name + DataType + StringValue) + Buffer.byteLength(BinaryValue, "base64");
  return bytes;
}

function checkEntries(queue: MessageQueue, entries: Given[], bodies: Encoded[]): void {
  if (queue.fifo && entries.some(({ MessageGroupId }) => MessageGroupId === undefined))
    throw invalid(missing("MessageGroupId").message);
  if (entries.some((entry) => lacksDeduplicationId(queue, entry))) throw invalid(NO_DEDUPLICATION_ID);
  const bytes = entries.reduce((sum, entry, index) => sum + bytesOf(entry, bodies[index] as Encoded), 0);
  if (bytes <= MAX_SQS_MESSAGE_BYTES) return;
  const message = `Batch requests cannot be longer than ${MAX_SQS_MESSAGE_BYTES} bytes. You have sent ${bytes} bytes.`;
  throw new SqsError("BatchRequestTooLong", message, "too_large");
}

export const SendMessage = action(Given.extend({ QueueUrl: z.string() }), async (call, input) => {
  const queue = await messageQueueOf(call, input.QueueUrl, "send");
  const send = prepare(call, queue, input, encoded(input.MessageBody));
  await sendAll(call, queue, [send]);
  return send.answer;
});

export const SendMessageBatch = action(
  z.object({ QueueUrl: z.string(), Entries: z.array(Given.extend({ Id: z.string() })).default([]) }),
  async (call, { QueueUrl, Entries: entries }) => {
    const queue = await messageQueueOf(call, QueueUrl, "send");
    checkBatch("SendMessageBatch", entries);
    const bodies = entries.map(({ MessageBody }) => encoded(MessageBody));
    checkEntries(queue, entries, bodies);
    const prepared = entries.map((entry, index) =>
      orFault(() => prepare(call, queue, entry, bodies[index] as Encoded)),
    );
    const sends = prepared.filter((it): it is Send => !(it instanceof SqsError));
    await sendAll(call, queue, sends);
    const outcomes = prepared.map((it, index) => {
      if (!(it instanceof SqsError)) return it.answer;
      call.noteRefusedEntry(QueueUrl, entries[index] as Given, it);
      return it;
    });
    return batchResult(entries, outcomes);
  },
);

import { hash } from "node:crypto";
import { z } from "zod";
import { isBinary } from "../../../engine/messages/attributes.ts";
import { leasesOf } from "../../../engine/messages/delivery-data.ts";
import { type Attribute, uuidOf } from "../../../engine/messages/message.ts";
import { type Received, receiveDeliveries } from "../../../engine/readers/receive-messages.ts";
import { action, type Call } from "../action.ts";
import { invalidValue } from "../parameter-errors.ts";
import { queueArn } from "../queue-address.ts";
import { attributeDigest } from "./attribute-digest.ts";
import { attributesOf, BASE64_BODY, sequenceNumberOf, textOf } from "./crossing.ts";
import { messageQueueOf } from "./message-queue.ts";
import { handleOf } from "./receipt-handle.ts";
import { asSqsText, checkToken, MAX_VISIBILITY_SECONDS } from "./values.ts";

const MAX_MESSAGES = 10;
const MAX_WAIT_SECONDS = 20;

const Names = z.array(z.string()).default([]);

const Input = z.object({
  QueueUrl: z.string(),
  AttributeNames: Names,
  MessageSystemAttributeNames: Names,
  MessageAttributeNames: Names,
  MaxNumberOfMessages: z.int().default(1),
  VisibilityTimeout: z.int().optional(),
  WaitTimeSeconds: z.int().optional(),
  ReceiveRequestAttemptId: z.string().optional(),
});
type Input = z.infer<typeof Input>;

function checkSeconds(parameter: string, seconds: number | undefined, most: number): void {
  if (seconds !== undefined && (seconds < 0 || seconds > most))
    throw invalidValue(parameter, seconds, `Must be >= 0 and <= ${most}, if provided.`);
}

function systemAttributesOf(call: Call, fifo: boolean, { delivery, message }: Received): Record<string, unknown> {
  const { data } = delivery;
  const { sqs, by, source, sentAt } = message.properties;
  const catalog = call.services.catalogs.cached(delivery.tenantId);
  const origin = data.deadLetter && catalog.byId("queue", data.deadLetter.queueId);
  // Clients of a FIFO queue expect a group and a deduplication id, so a message that lacks them shows its own id.
  const ownId = fifo ? uuidOf(message.id) : undefined;
  return {
    SenderId: by ?? source,
    SentTimestamp: Math.floor(fifo && data.deadLetter ? delivery.arrivedAt : sentAt),
    ApproximateReceiveCount: leasesOf(data),
    ApproximateFirstReceiveTimestamp: data.firstReceivedAt ?? data.receivedAt,
    SequenceNumber: fifo ? sequenceNumberOf(delivery.seq) : undefined,
    MessageDeduplicationId: fifo && !data.deadLetter ? (sqs?.deduplicationId ?? ownId) : ownId,
    MessageGroupId: message.group ?? sqs?.groupId ?? ownId,
    AWSTraceHeader: sqs?.traceHeader,
    DeadLetterQueueSourceArn: origin && queueArn(call, origin.name),
  };
}

function chosen(attributes: Record<string, unknown>, names: string[]): Record<string, string> | undefined {
  const all = names.includes("All");
  const entries = Object.entries(attributes).flatMap(([name, value]) =>
    value !== undefined && (all || names.includes(name)) ? [[name, asSqsText(`${value}`)]] : [],
  );
  return entries.length > 0 ? Object.fromEntries(entries) : undefined;
}

/** `order.*` asks for every name that begins with `order`. */
function isAskedFor(name: string, patterns: string[]): boolean {
  return patterns.some(
    (it) => it === name || it === "All" || it === "*" || (it.endsWith(".*") && name.startsWith(it.slice(0, -2))),
  );
}

function attributeFields(attributes: Attribute[]): object | undefined {
  if (attributes.length === 0) return undefined;
  // The later of two with one name wins, and the digest is of what the client gets.
  const distinct = [...new Map(attributes.map((it) => [it[0], it])).values()];
  const entries = distinct.map(([name, DataType, value]) => [
    name,
    isBinary(DataType) ? { BinaryValue: value, DataType } : { StringValue: value, DataType },
  ]);
  return { MD5OfMessageAttributes: attributeDigest(distinct), MessageAttributes: Object.fromEntries(entries) };
}

function show(call: Call, fifo: boolean, input: Input, received: Received): object {
  const { delivery, message } = received;
  const { MessageAttributeNames: patterns } = input;
  const { bodyMd5 } = message.properties;
  const text = bodyMd5 ? message.body.toString() : textOf(message.body);
  const body = text ?? message.body.toString("base64");
  const attributes = patterns.length > 0 ? attributesOf(message).filter(([name]) => isAskedFor(name, patterns)) : [];
  if (text === undefined) attributes.push(BASE64_BODY);
  const names = [...input.AttributeNames, ...input.MessageSystemAttributeNames];
  return {
    MessageId: uuidOf(message.id),
    ReceiptHandle: handleOf(delivery),
    MD5OfBody: bodyMd5 ?? hash("md5", text === undefined ? body : message.body),
    Body: body,
    Attributes: names.length > 0 ? chosen(systemAttributesOf(call, fifo, received), names) : undefined,
    ...attributeFields(attributes),
  };
}

/** Orders the groups as SQS does: those that are received for the first time come before those that have come back. */
function freshGroupsFirst(received: Received[]): Received[] {
  const runs = [...Map.groupBy(received, ({ message }) => message.group ?? message.id).values()];
  const isBack = ([head]: Received[]): number => Number(head?.delivery.data.lease !== 1);
  return runs.sort((a, b) => isBack(a) - isBack(b)).flat();
}

export const ReceiveMessage = action(Input, async (call, input) => {
  const { MaxNumberOfMessages: max, VisibilityTimeout, WaitTimeSeconds, ReceiveRequestAttemptId } = input;
  const { ref, fifo, settings } = await messageQueueOf(call, input.QueueUrl, "receive");
  if (max < 1 || max > MAX_MESSAGES)
    throw invalidValue("MaxNumberOfMessages", max, `Must be between 1 and ${MAX_MESSAGES}, if provided.`);
  checkSeconds("VisibilityTimeout", VisibilityTimeout, MAX_VISIBILITY_SECONDS);
  checkSeconds("WaitTimeSeconds", WaitTimeSeconds, MAX_WAIT_SECONDS);
  const receiveKey = fifo ? ReceiveRequestAttemptId : undefined;
  checkToken("ReceiveRequestAttemptId", receiveKey);
  const asked = {
    name: ref.name,
    manager: ref.manager,
    max,
    waitSeconds: WaitTimeSeconds ?? settings.receiveWaitSeconds,
    leaseSeconds: VisibilityTimeout ?? settings.visibilityTimeoutSeconds,
    runs: fifo,
    receiveKey,
    address: call.address,
  };
  const received = await receiveDeliveries(call.services, call.scope, asked, call.gone(), call.roomForAnswer);
  if (received.length === 0) return {};
  return { Messages: (fifo ? freshGroupsFirst(received) : received).map((it) => show(call, fifo, input, it)) };
});

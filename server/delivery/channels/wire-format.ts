import { z } from "zod";
import { Address, formatAddress, HeaderName, Name, parseAddress, text } from "../../catalog/names.ts";
import { MAX_HEADER_CHARACTERS } from "../../catalog/settings/message-options.ts";
import { Priority } from "../../catalog/settings/queue.ts";
import { MAX_SQS_MESSAGE_BYTES } from "../../catalog/settings/sqs.ts";
import { distinctKinds } from "../../engine/messages/acknowledgements.ts";
import { bytesOfAttributes, MAX_ATTRIBUTES, withAttributes } from "../../engine/messages/attributes.ts";
import { MAX_BODY_BYTES, type Message, newMessageId } from "../../engine/messages/message.ts";
import { PutOptions } from "../../engine/messages/put-options.ts";
import { COPY_BUDGET, MAX_HOPS } from "../../engine/messages/route-to.ts";
import { invalidInput, Refusal } from "../../platform/errors.ts";
import { endOfString, opensCollection, QUOTE } from "../../platform/scan-json.ts";
import type { Batch, Parcel } from "./parcel.ts";

export const TRANSFER_PATH = "/transfer/v1";
export const TRANSFER_TYPE = "application/vnd.signalbox.transfer";
/** A sender ends a request once it has this much, so that it stays well within the receiver's 32 MiB. */
const REQUEST_BYTES = 8 * 1024 * 1024;
const LENGTH_BYTES = 4;
/** 10,000 messages with every property and 64 headers have about 1.3 million JSON values. */
const MAX_HEAD_VALUES = 1_500_000;
const COMMA = 0x2c;
/** More than a put may bring, since each forward can add headers. */
const MAX_HEADERS_LENGTH = 4 * MAX_HEADER_CHARACTERS;
/** The last time that a date can be written for. */
const LATEST = 8.64e15;

const Head = z.object({
  channel: Name,
  manager: Name,
  stream: z.string().regex(/^\w{1,64}$/, "must be 1 to 64 letters, digits and _"),
  messages: z.array(z.tuple([z.int().min(1), z.int().min(0).max(MAX_BODY_BYTES), z.unknown()])).max(10_000),
});

/** A receiver of an earlier release drops these, and still has the attributes as headers. */
const Sqs = z.object({
  attributes: z
    .array(z.tuple([text(256), text(256), text(2 * MAX_SQS_MESSAGE_BYTES)]))
    .max(MAX_ATTRIBUTES)
    // A normalised number can be a little longer than the one that was sent.
    .refine((all) => bytesOfAttributes(all) <= 2 * MAX_SQS_MESSAGE_BYTES, "are too long")
    .optional(),
  groupId: text(128).optional(),
  deduplicationId: text(128).optional(),
  traceHeader: text(MAX_HEADER_CHARACTERS).optional(),
});

/** Whatever else comes is dropped, which keeps `command` and `parent` from crossing, and lets later releases add fields. */
const Properties = z.object({
  ...PutOptions.pick({ label: true, group: true, correlationId: true, appSpecific: true, replyTo: true }).shape,
  id: z.string().regex(/^[0-9a-f]{32}$/, "must be 32 hex digits"),
  to: Address,
  source: Name,
  sentAt: z.number().min(0).max(LATEST),
  contentType: z.string().regex(/^[\t\x20-\x7e]{0,1024}$/, "must be at most 1024 ASCII characters"),
  priority: Priority,
  class: z.enum(["report", "reply"]).optional(),
  headers: z
    .record(HeaderName, text(MAX_HEADERS_LENGTH))
    .refine((all) => Object.entries(all).join().length <= MAX_HEADERS_LENGTH, "are too long")
    .optional(),
  sqs: Sqs.optional(),
  hops: z.int().min(0).max(200).optional(),
  budget: z.int().max(COPY_BUDGET).optional(),
  ttlMs: z
    .number()
    .min(0)
    .max(LATEST / 2)
    .optional(),
  trace: z.boolean().optional(),
  probe: z.boolean().optional(),
  reportTo: Address.optional(),
  /** Kinds that a later release may add are dropped. */
  acknowledge: z.array(text(32)).max(16).optional(),
  /** In place of `class`, since an earlier release dead-letters a report that is not about a hop. */
  acknowledgement: z.boolean().optional(),
  tickets: z
    .array(z.base64().max(400))
    .max(2 * MAX_HOPS)
    .optional(),
  path: z
    .array(Name)
    .max(2 * MAX_HOPS)
    .optional(),
});
type Properties = z.infer<typeof Properties>;
const compiledProperties = z.compile(Properties, { strict: true });

export const WireReceipt = z.object({
  receiver: text(64),
  manager: Name,
  last: z
    .int()
    .min(0)
    .max(2 ** 48),
  busy: text(1000).optional(),
  unacknowledged: z.array(z.int()).optional(),
});

function propertiesOf({ message, destination, hops, budget, ttlMs, reportTo, acknowledge }: Parcel): Properties {
  const { source, sentAt, contentType, priority, appSpecific, headers, trace, probe, tickets, replyTo, crossing } =
    message.properties;
  const { class: kind, originId, sqs, acknowledgement } = message.properties;
  return {
    id: originId ?? message.id,
    to: formatAddress(destination),
    label: message.label ?? undefined,
    group: message.group ?? undefined,
    correlationId: message.correlationId ?? undefined,
    // A monitor acts on a trigger message, so another tenant's is only ever an ordinary one.
    class: (kind === "report" && !acknowledgement) || kind === "reply" ? kind : undefined,
    acknowledgement,
    acknowledge: acknowledge?.kinds,
    replyTo: replyTo && formatAddress(acknowledge?.to ?? parseAddress(replyTo, source)),
    reportTo: reportTo && formatAddress(reportTo),
    hops: hops || undefined,
    path: crossing && [...(crossing.path ?? []), crossing.fromManager],
    source,
    sentAt,
    contentType,
    priority,
    appSpecific,
    headers,
    sqs,
    budget,
    ttlMs,
    trace,
    probe,
    tickets,
  };
}

/** The head's length, the head as JSON, then the bodies as they are. It may hold only the first parcels. */
export function encodeBatch(channel: string, { stream, fromManager, parcels }: Batch): Buffer {
  const entries: string[] = [];
  const bodies: Buffer[] = [];
  let bytes = 0;
  for (const parcel of parcels) {
    const { body } = parcel.message;
    const entry = JSON.stringify([parcel.number, body.length, propertiesOf(parcel)]);
    entries.push(entry);
    bodies.push(body);
    bytes += Buffer.byteLength(entry) + body.length;
    if (bytes >= REQUEST_BYTES) break;
  }
  const opening = JSON.stringify({ channel, manager: fromManager, stream }).slice(0, -1);
  const head = Buffer.from(`${opening},"messages":[${entries.join()}]}`);
  const length = Buffer.alloc(LENGTH_BYTES);
  length.writeUInt32BE(head.length);
  return Buffer.concat([length, head, ...bodies]);
}

/**
 * Bad properties dead-letter their own message and do not refuse the batch, since one message could otherwise block the
 * channel for good.
 */
function parcelOf(number: number, given: unknown, body: Buffer, from: string, here: string, now: number): Parcel {
  const { data, error } = compiledProperties.safeParse(given);
  const own: Omit<Properties, "id"> & { id?: string } = data ?? {
    ...{ to: "unknown", source: from, sentAt: now },
    ...{ contentType: "application/octet-stream", priority: 3 },
  };
  const { source, sentAt, contentType, priority, appSpecific, replyTo, headers, trace, probe, tickets } = own;
  const kind = own.acknowledgement ? "report" : own.class;
  // A report is never acknowledged, or two managers could answer each other for ever.
  const kinds = own.acknowledge && kind !== "report" ? distinctKinds(own.acknowledge) : undefined;
  const acknowledge =
    replyTo && kinds?.length ? { kinds, to: parseAddress(replyTo, here), originId: own.id, tickets } : undefined;
  const message: Message = {
    id: newMessageId(now),
    label: own.label || null,
    correlationId: own.correlationId || null,
    group: own.group || null,
    body,
    properties: {
      // Known once the message is placed.
      queueId: 0,
      originId: own.id,
      class: kind,
      acknowledgement: own.acknowledgement || undefined,
      acknowledge: acknowledge?.kinds,
      source,
      sentAt,
      contentType,
      priority,
      appSpecific,
      replyTo,
      headers,
      sqs: own.sqs && withAttributes(own.sqs, own.sqs.attributes ?? []),
      trace,
      probe,
      tickets,
    },
  };
  return {
    number,
    message,
    destination: parseAddress(own.to, here),
    hops: own.hops ?? 0,
    budget: own.budget,
    ttlMs: own.ttlMs,
    path: own.path,
    acknowledge,
    reportTo: own.reportTo === undefined ? undefined : parseAddress(own.reportTo, from),
    fault: error && `Its properties cannot be accepted: ${invalidInput(error).message.slice(0, 500).toWellFormed()}`,
  };
}

function malformed(why: string): Refusal {
  return new Refusal("invalid_request", `This is not a batch of the transfer protocol: ${why}.`);
}

/** Counted before parsing: 32 MiB of `{},` held the event loop for 5 s, and took 1.3 GB. */
function hasTooManyValues(json: string): boolean {
  let values = 0;
  for (let at = 0; at < json.length; at++) {
    const code = json.charCodeAt(at);
    if (code === QUOTE) at = endOfString(json, at);
    else if ((code === COMMA || opensCollection(code)) && ++values > MAX_HEAD_VALUES) return true;
  }
  return false;
}

function parseHead(json: string): unknown {
  if (json.length > MAX_HEAD_VALUES && hasTooManyValues(json))
    throw malformed(`its head has more than ${MAX_HEAD_VALUES} JSON values`);
  try {
    return JSON.parse(json);
  } catch {
    throw malformed("its head is not JSON");
  }
}

/** Each message gets a new id, and keeps the one that it came with as `originId`. */
export function decodeBatch(bytes: Buffer, receiver: { name: string; manager: string }, now: number): Batch {
  let offset = LENGTH_BYTES + (bytes.length < LENGTH_BYTES ? 0 : bytes.readUInt32BE());
  const { data: head, error } = Head.safeParse(parseHead(bytes.toString("utf8", LENGTH_BYTES, offset)));
  if (!head) throw invalidInput(error);
  if (head.channel !== receiver.name) {
    const names = `The credential is for the channel "${receiver.name}", and the sender is "${head.channel}"`;
    throw new Refusal("conflict", `${names}. Both ends need the same name.`);
  }
  let previous = 0;
  const parcels = head.messages.map(([number, size, properties]) => {
    if (number <= previous) throw malformed("its numbers do not rise");
    previous = number;
    offset += size;
    return parcelOf(number, properties, bytes.subarray(offset - size, offset), head.manager, receiver.manager, now);
  });
  if (offset !== bytes.length) throw malformed("its length is not that of its bodies");
  return { stream: head.stream, fromManager: head.manager, parcels };
}

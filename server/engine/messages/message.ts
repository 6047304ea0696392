import { randomFillSync } from "node:crypto";
import { z } from "zod";
import type { ALL_CUSTOMERS } from "../../catalog/names.ts";
import type { AcknowledgementKind } from "../../catalog/settings/message-options.ts";
import type { Occasion } from "../schedules/schedule-state.ts";
import type { Parent } from "./lineage.ts";
import type { Crossing } from "./route-steps.ts";

export const MAX_BODY_BYTES = 4 * 1024 * 1024;

export const MessageClass = z.enum(["normal", "report", "trigger", "reply"]);
export type MessageClass = z.infer<typeof MessageClass>;

/** What a monitor is to run, for a `command` action or a process. */
export interface Command {
  program: string;
  args: string[];
  timeoutSeconds: number;
  retryDelaysSeconds: number[];
  /**
   * The queue that it is run for. `triggering` is set for a process, whose `timeoutSeconds` is 0 if it has no limit.
   */
  origin: { manager: string; queue: string; triggering?: "first" | "every" | "depth" };
}

/** Properties that have their default value are left out. */
export interface MessageProperties {
  /** The queue that it was first put on. Its arrival there has no event of its own. */
  queueId: number;
  sentAt: number;
  /** The manager that it was first put on. */
  source: string;
  contentType: string;
  priority: number;
  class?: MessageClass;
  appSpecific?: number;
  replyTo?: string;
  /** What its sender asked for. What is still owed is kept with its delivery. */
  acknowledge?: AcknowledgementKind[];
  /** For a report: it is an acknowledgement, and not the report of a hop. */
  acknowledgement?: true;
  /** With lower-case names. */
  headers?: Record<string, string>;
  trace?: boolean;
  /** The id of the customer that it is for, or all of them. */
  customer?: number | typeof ALL_CUSTOMERS;
  /** Who put it, and until when they delayed it. */
  by?: string;
  notBefore?: number;
  /** The ids of the aliases and remote queues that its address went through. */
  via?: number[];
  /** The message that this one was made from. */
  parent?: Parent;
  /** For a replay to another queue: the queue that the original message had left. */
  replayedFrom?: number;
  command?: Command;
  /** The schedule that put it, and for which time. */
  schedule?: Occasion & { name: string };
  /** A route probe, which is discarded at its destination. */
  probe?: boolean;
  /** For a message that a channel brought from another tenant: its id where it was first put. */
  originId?: string;
  /** How a channel brought it from another tenant. */
  crossing?: Crossing;
  /**
   * For a message that asks for reports, and for those reports: one proof from each tenant that the message has left,
   * which shows that it passed that way.
   */
  tickets?: string[];
  erasedAt?: number;
  sqs?: SqsProperties;
  /**
   * The MD5 of a long body that SQS has accepted as text, so that no receive checks or hashes it again. It is not part
   * of `sqs`, since that is passed on to messages with other bodies.
   */
  bodyMd5?: string;
}

/** What a sender gave through SQS, as far as the other properties cannot hold it. */
export interface SqsProperties {
  /** What the attributes add to the message's size. */
  bytes?: number;
  /** Sorted by name. */
  attributes?: Attribute[];
  /** The MessageGroupId of a message on a standard queue, where it has no effect on the order. */
  groupId?: string;
  deduplicationId?: string;
  traceHeader?: string;
}

/** An SQS message attribute. The value of a Binary attribute is in base64. */
export type Attribute = [name: string, dataType: string, value: string];

export interface Message {
  /** 32 hex digits. Callers see it behind `msg_`. */
  id: string;
  label: string | null;
  correlationId: string | null;
  group: string | null;
  properties: MessageProperties;
  body: Buffer;
}

/** What a message counts for in quotas, and in the limits of answers and batches. */
export function sizeOf({ body, properties }: Pick<Message, "body" | "properties">): number {
  return body.length + (properties.sqs?.bytes ?? 0);
}

/** `sizeOf` as SQL, for a row of `message`. Parsing JSON is slow, so it is done only for messages with attributes. */
export const MESSAGE_SIZE = `octet_length(body) + case when strpos(properties::text, '"attributes":[') > 0
  then coalesce((properties->'sqs'->>'bytes')::int, 0) else 0 end`;

const ID_PREFIX = "msg_";
const entropy = Buffer.alloc(4096);
let entropyUsed = entropy.length;
let counter = 0;
let prefixedAt = -1;
let prefix = "";

/** Time, a counter, then 64 random bits: ids sort by time, so the index that they go into grows at one end. */
export function newMessageId(now: number): string {
  if (now !== prefixedAt) {
    prefixedAt = now;
    prefix = Math.floor(now).toString(16).padStart(12, "0");
    counter = 0;
  }
  if (entropyUsed === entropy.length) {
    randomFillSync(entropy);
    entropyUsed = 0;
  }
  entropy.writeUInt16BE(counter++ & 0xffff, entropyUsed);
  entropyUsed += 16;
  return prefix + entropy.toString("hex", entropyUsed - 16, entropyUsed - 6);
}

/** The highest id that a message of this millisecond can have. */
export function lastIdAt(time: number): string {
  return time.toString(16).padStart(12, "0").padEnd(32, "f");
}

export function publicId(id: string): string {
  return ID_PREFIX + id;
}

/** The same digits as a UUID, which is what SQS's clients expect. */
export function uuidOf(id: string): string {
  return `${id.slice(0, 8)}-${id.slice(8, 12)}-${id.slice(12, 16)}-${id.slice(16, 20)}-${id.slice(20)}`;
}

export const EITHER_ID = "msg_[0-9a-f]{32}|[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}";

/** Takes either public form and gives the stored one. */
export const MessageId = z
  .string()
  .regex(new RegExp(`^(?:${EITHER_ID})$`), "must be a message id: msg_ and 32 hex digits, or the UUID that SQS gave")
  .transform((id) => (id.startsWith(ID_PREFIX) ? id.slice(ID_PREFIX.length) : id.replaceAll("-", "")));

/** SQL for a uuid column as 32 hex digits. */
export function hexOf(column: string): string {
  return `encode(uuid_send(${column}), 'hex')`;
}

import { isUtf8 } from "node:buffer";
import { z } from "zod";
import type { Catalog } from "../../catalog/catalog.ts";
import { formatAddress } from "../../catalog/names.ts";
import { AcknowledgementKind } from "../../catalog/settings/message-options.ts";
import { isoTime, Time } from "../../platform/clock.ts";
import type { Delivery } from "./delivery.ts";
import { type Message, MessageClass, publicId, uuidOf } from "./message.ts";
import { customerNameOf } from "./subject-of.ts";

export const MessageView = z.object({
  id: z.string(),
  queue: z.string(),
  manager: z.string(),
  label: z.string(),
  priority: z.int(),
  group: z.string().nullable(),
  correlationId: z.string().nullable(),
  customer: z.string().optional().describe("The customer that it is for, or * for all."),
  appSpecific: z.int(),
  replyTo: z.string().nullable(),
  acknowledge: z.array(AcknowledgementKind).optional().describe("What its sender asked to be told on `replyTo`."),
  headers: z.record(z.string(), z.string()),
  attributes: z
    .array(z.object({ name: z.string(), type: z.string(), value: z.string() }))
    .optional()
    .describe("If it was sent through SQS with attributes. A Binary one's value is in base64."),
  sqsId: z.string().optional().describe("If it was sent through SQS: its id in the form that SQS's clients see."),
  class: MessageClass,
  source: z.string(),
  trace: z.boolean(),
  sentAt: Time,
  arrivedAt: Time,
  expiresAt: Time.optional(),
  backoutCount: z.int(),
  hops: z.int(),
  contentType: z.string(),
  size: z.int(),
  body: z.string().optional().describe("The body, if it is valid UTF-8."),
  bodyBase64: z.string().optional().describe("The body, if it is not."),
  destination: z.string().optional().describe("On a transmission queue: QUEUE@MANAGER."),
  deadLetter: z.object({ reason: z.string(), detail: z.string(), queue: z.string() }).optional(),
  command: z
    .object({
      program: z.string(),
      args: z.array(z.string()),
      timeoutSeconds: z.number(),
      origin: z.object({
        manager: z.string(),
        queue: z.string(),
        triggering: z.enum(["first", "every", "depth"]).optional(),
      }),
    })
    .optional()
    .describe("What a monitor is to run, if a command action made this message."),
  parentId: z.string().optional().describe("The message that this one was made from."),
  originId: z
    .string()
    .optional()
    .describe("If a channel brought it from another tenant: its id where it was first put."),
  erasedAt: Time.optional(),
});
export type MessageView = z.infer<typeof MessageView>;

/** Where a message is seen: a delivery, or what history still knows of one. */
export type Stay = Pick<Delivery, "queueId" | "arrivedAt" | "data">;

export function messageView(catalog: Catalog, message: Message, stay?: Stay): MessageView {
  const { properties, body } = message;
  const { queueId, arrivedAt, data }: Stay = stay ?? {
    queueId: properties.queueId,
    arrivedAt: properties.sentAt,
    data: {},
  };
  const queue = catalog.byId("queue", queueId);
  const { deadLetter, destination, expiresAt } = data;
  const { command, parent, erasedAt } = properties;
  const sentAt = isoTime(properties.sentAt);
  const text = isUtf8(body);
  return {
    id: publicId(message.id),
    queue: queue?.name ?? "",
    manager: queue?.manager ?? "",
    label: message.label ?? "",
    priority: properties.priority,
    group: message.group,
    correlationId: message.correlationId,
    customer: customerNameOf(catalog, properties),
    appSpecific: properties.appSpecific ?? 0,
    replyTo: properties.replyTo ?? null,
    acknowledge: properties.acknowledge,
    headers: properties.headers ?? {},
    attributes: properties.sqs?.attributes?.map(([name, type, value]) => ({ name, type, value })),
    sqsId: properties.sqs && uuidOf(message.id),
    class: properties.class ?? "normal",
    source: properties.source,
    trace: properties.trace ?? false,
    sentAt,
    arrivedAt: arrivedAt === properties.sentAt ? sentAt : isoTime(arrivedAt),
    expiresAt: expiresAt === undefined ? undefined : isoTime(expiresAt),
    backoutCount: data.backoutCount ?? 0,
    hops: data.hops ?? 0,
    contentType: properties.contentType,
    size: body.length,
    body: text ? body.toString() : undefined,
    bodyBase64: text ? undefined : body.toString("base64"),
    destination: destination && formatAddress(destination),
    deadLetter: deadLetter && {
      reason: deadLetter.reason,
      detail: deadLetter.detail,
      queue: catalog.byId("queue", deadLetter.queueId)?.name ?? "",
    },
    command: command && {
      program: command.program,
      args: command.args,
      timeoutSeconds: command.timeoutSeconds,
      origin: command.origin,
    },
    parentId: parent && publicId(parent.id),
    originId: properties.originId && publicId(properties.originId),
    erasedAt: erasedAt === undefined ? undefined : isoTime(erasedAt),
  };
}

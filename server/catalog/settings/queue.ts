import { z } from "zod";
import { Description, Label, Name, text } from "../names.ts";
import { SqsSettings } from "./sqs.ts";

const HIGHEST_PRIORITY = 9;
export const Priority = z.int().min(0).max(HIGHEST_PRIORITY);
export const YEAR_SECONDS = 366 * 86_400;

export const Triggering = z.strictObject({
  enabled: z.boolean().default(true),
  type: z.enum(["first", "every", "depth", "none"]).default("first"),
  depth: z.int().min(1).max(999_999_999).default(1),
  minPriority: Priority.default(0),
  fifoUsesDefaultPriority: z
    .boolean()
    .optional()
    .describe("As in IBM MQ: on a fifo queue, minPriority is compared with the queue's default priority."),
  data: text(1000).default(""),
  process: Name.nullable().default(null),
  /** When null: SYSTEM.CHANNEL.INITQ for a transmission queue, else SYSTEM.DEFAULT.INITIATION.QUEUE. Empty is none. */
  initiationQueue: Name.or(z.literal("")).nullable().default(null),
  rearm: z.enum(["auto", "manual"]).default("auto"),
  maxWaitSeconds: z.number().positive().max(YEAR_SECONDS).nullable().default(null),
});
export type Triggering = z.infer<typeof Triggering>;

const ListedLabel = z.strictObject({
  name: Label.min(1),
  description: Description,
  example: text(16_384).default("").describe("A body, as text. A test event carries it."),
});

export const ListedLabels = z
  .array(ListedLabel)
  .max(1000)
  .refine((labels) => new Set(labels.map(({ name }) => name)).size === labels.length, "lists a label twice")
  .describe("The event types that subscribers can pick from. Others can be published too.");

export const MOST_DEPTH = 999_999_999;

export const QueueSettings = z.strictObject({
  type: z.enum(["local", "transmission", "remote", "alias", "topic"]).default("local"),
  description: Description,
  putEnabled: z.boolean().default(true),
  receiveEnabled: z.boolean().default(true),
  defaultPriority: Priority.default(3),
  order: z.enum(["priority", "fifo"]).default("priority"),
  maxDepth: z.int().min(0).max(MOST_DEPTH).default(5_000_000),
  /** 0 is no threshold. */
  backoutThreshold: z.int().min(0).max(999_999_999).default(10),
  /** When null, the manager's dead-letter queue. */
  backoutQueue: Name.nullable().default(null),
  journal: z.boolean().default(false),
  retentionSeconds: z
    .int()
    .min(0)
    .max(10 * YEAR_SECONDS)
    .default(7 * 86_400),
  maxAgeSeconds: z
    .int()
    .min(60)
    .max(10 * YEAR_SECONDS)
    .nullish()
    .describe(
      "Dead letters and journal copies that have waited here for this long are discarded. Other messages stay.",
    ),
  triggering: Triggering.nullable().default(null),
  /** Of an alias: the queue that it stands for. */
  target: Name.nullable().default(null),
  topicString: Label.min(1)
    .nullish()
    .describe("Of an alias for a topic: it leads the label of what is put through the alias, with a slash between."),
  /** Of a remote queue. With no `remoteQueue`, its name is an alias for the manager `remoteManager`. */
  remoteQueue: Name.nullable().default(null),
  remoteManager: Name.nullable().default(null),
  transmissionQueue: Name.nullable().default(null),
  /** Of a topic. */
  labels: ListedLabels.optional(),
  sqs: SqsSettings.nullish().describe("For SQS clients. A save that leaves it out keeps it, and null removes it."),
});
export type QueueSettings = z.infer<typeof QueueSettings>;

/** The lowest priority of a message that counts for triggering. It is above every priority if none counts. */
export function lowestCountedPriority({ triggering, order, defaultPriority }: QueueSettings): number {
  const { minPriority = 0, fifoUsesDefaultPriority } = triggering ?? {};
  if (order !== "fifo" || !fifoUsesDefaultPriority) return minPriority;
  return defaultPriority >= minPriority ? 0 : HIGHEST_PRIORITY + 1;
}

/** A remote queue with no `remoteQueue` gives another name to a manager. */
export function standsForManager({ type, remoteQueue }: QueueSettings): boolean {
  return type === "remote" && !remoteQueue;
}

export function holdsMessages({ type }: QueueSettings): boolean {
  return type === "local" || type === "transmission" || type === "topic";
}

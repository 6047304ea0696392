import { z } from "zod";
import { Name, text } from "../names.ts";

export const MAX_SQS_MESSAGE_BYTES = 1024 * 1024;
export const MAX_TAGS = 50;
export const MAX_DEAD_LETTER_SOURCES = 10;

/**
 * How a queue behaves for SQS's clients. Its RedrivePolicy is not here: that is the queue's own `backoutQueue` and
 * `backoutThreshold`. A queue is FIFO if its name ends in `.fifo`.
 */
export const SqsSettings = z.strictObject({
  visibilityTimeoutSeconds: z.int().min(0).max(43_200).default(30),
  delaySeconds: z.int().min(0).max(900).default(0),
  receiveWaitSeconds: z.int().min(0).max(20).default(0),
  maxMessageBytes: z.int().min(1024).max(MAX_SQS_MESSAGE_BYTES).default(MAX_SQS_MESSAGE_BYTES),
  messageRetentionSeconds: z
    .int()
    .min(60)
    .max(1_209_600)
    .nullable()
    .default(null)
    .describe("The time to live of what is sent through SQS. When null, it waits for ever."),
  contentBasedDeduplication: z.boolean().default(false),
  deduplicationScope: z.enum(["queue", "messageGroup"]).default("queue"),
  fifoThroughputLimit: z.enum(["perQueue", "perMessageGroupId"]).default("perQueue"),
  redrivePermission: z
    .enum(["allowAll", "denyAll", "byQueue"])
    .nullable()
    .default(null)
    .describe("Which queues' RedrivePolicy may name this one. When null, it has no RedriveAllowPolicy, and any may."),
  deadLetterSources: z.array(Name).max(MAX_DEAD_LETTER_SOURCES).default([]).describe("The queues that byQueue allows."),
  tags: z
    .record(text(128).min(1), text(256))
    .refine((tags) => Object.keys(tags).length <= MAX_TAGS, `can have at most ${MAX_TAGS} tags`)
    .default({}),
});
export type SqsSettings = z.infer<typeof SqsSettings>;

/** For a queue that was not made through SQS. */
export const DEFAULT_SQS_SETTINGS: SqsSettings = SqsSettings.parse({});

export function isFifoName(name: string): boolean {
  return name.endsWith(".fifo");
}

/**
 * Only a FIFO queue keeps its dead letters in groups. Elsewhere they have no order, so that one that nobody wants holds
 * up no other.
 */
export function keepsGroupsOfDeadLetters({ name }: { name: string }): boolean {
  return isFifoName(name);
}

import { z } from "zod";
import { Description, Name, text } from "../names.ts";

const Count = z.int().min(0).max(999_999_999);

/** All but `type`, `description` and `fullQueueWait` apply to a sender. Times are in seconds. */
export const ChannelSettings = z.strictObject({
  type: z.enum(["sender", "receiver"]),
  description: Description,
  transmissionQueue: Name.nullable().default(null),
  /** A note of where the other end is, such as MQSC's CONNAME. Nothing connects to it. */
  connectionName: text(264).default(""),
  batchSize: z.int().min(1).max(9999).default(1000),
  /** 0 keeps an idle channel running. */
  disconnectInterval: Count.default(6000),
  shortRetries: Count.default(10),
  shortRetryInterval: Count.default(5),
  longRetries: Count.default(999_999_999),
  longRetryInterval: Count.default(60),
  /** Of a receiver: how long a full or inhibited queue holds the channel up before its messages are dead-lettered. */
  fullQueueWait: Count.default(60),
});
export type ChannelSettings = z.infer<typeof ChannelSettings>;

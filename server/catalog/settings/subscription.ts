import { z } from "zod";
import { Address, Description, Label, Name, text } from "../names.ts";
import { BatchSettings } from "./batch.ts";
import { EndpointSettings } from "./endpoint.ts";

/** An endpoint's settings. The wait is shorter, since many subscriptions share the tenant's calls in flight. */
export const WebhookSettings = EndpointSettings.omit({ description: true, listen: true }).extend({
  timeoutSeconds: EndpointSettings.shape.timeoutSeconds.unwrap().default(15),
  batch: BatchSettings.nullish().describe("Send many messages in one call."),
});

export const SubscriptionSettings = z.strictObject({
  description: Description,
  topic: Name,
  customer: Name.nullable().default(null).describe("It gets only the messages for this customer, or for all."),
  labels: z
    .array(Label.min(1))
    .max(500)
    .default([])
    .describe("The labels that it wants, or all if there is none. * stands for any text, and + and # for levels."),
  conditions: z.array(text(65_536)).max(100).default([]),
  maxDepth: z
    .int()
    .min(1)
    .max(999_999_999)
    .default(100_000)
    .describe("How many messages may wait for its webhook. Further ones become dead letters."),
  queue: Address.nullable().default(null).describe("Where its copies are put, if it has no webhook."),
  webhook: WebhookSettings.nullable().default(null),
  switchedOff: z
    .enum(["gone", "failing"])
    .optional()
    .describe("Why Signalbox paused the webhook: it answered 410, or failed for five days."),
});
export type SubscriptionSettings = z.infer<typeof SubscriptionSettings>;

import { z } from "zod";
import { Address, Description, HeaderName, Name, text } from "../names.ts";
import { RetryPolicy } from "./retry-policy.ts";

const Template = text(65_536);

/** With none of these, the message passes unchanged. */
const content = {
  body: Template.optional(),
  /** Of the built body; it decides how values are escaped. The default is application/json. */
  contentType: z
    .string()
    .regex(/^[\x20-\x7e]{1,255}$/, "must be a content type")
    .optional(),
  headers: z.record(HeaderName, Template).optional(),
};

export const CommandSettings = z.strictObject({
  program: text(1024).min(1),
  args: z.array(Template).max(100).default([]),
  timeoutSeconds: z.number().min(0.1).max(86_400).default(300),
  retry: RetryPolicy.prefault({}),
});

export const Action = z.discriminatedUnion("type", [
  z.strictObject({
    type: z.literal("webhook"),
    endpoint: Name,
    /** Appended to the endpoint's URL; may hold a query. */
    path: Template.optional(),
    /** Put the response on the message's `replyTo` queue. */
    reply: z.boolean().optional(),
    cloudEvent: z.enum(["binary", "structured"]).optional().describe("Send it as a CloudEvent in this mode."),
    ...content,
  }),
  z.strictObject({
    type: z.literal("forward"),
    queues: z.array(Address).min(1).max(100),
    label: Template.optional(),
    ...content,
  }),
  z.strictObject({ type: z.literal("command"), initiationQueue: Name, ...CommandSettings.shape, ...content }),
]);
export type Action = z.infer<typeof Action>;

export const RuleSettings = z.strictObject({
  description: Description,
  conditions: z.array(text(65_536)).max(100).default([]),
  action: Action,
  /** When this rule matches, the trigger's later rules are skipped. */
  stop: z.boolean().default(false),
});
export type RuleSettings = z.infer<typeof RuleSettings>;

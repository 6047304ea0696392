import { z } from "zod";
import { AcknowledgementKind } from "../../catalog/settings/message-options.ts";
import { TriggeringEvent } from "../../delivery/programs/describe-step.ts";
import { FailureReason } from "../../engine/messages/acknowledgements.ts";
import { ConditionExplanation } from "../../expressions/explain.ts";
import { Time } from "../../platform/clock.ts";

const summary = z.string().describe("What happened, in a sentence.");
const topic = z.literal(true).optional().describe("`queue` is a topic.");
const endpoint = z.string().optional().describe("Absent for the webhook of the event's `subscription`.");
/** Null for a queue that the caller may not peek. */
const OtherQueue = z.object({ queue: z.string(), manager: z.string(), topic }).nullable();
const Action = { trigger: z.string().nullable(), rule: z.string().nullable() };
const childId = z.string().nullable().describe("The message that this made, if it made a new one.");

export const Outcome = z.enum(["delivered", "passedOn", "deadLettered", "discarded"]);

function happening<Type extends string, Shape extends z.ZodRawShape>(
  type: Type,
  shape: Shape,
): z.ZodObject<{ type: z.ZodLiteral<Type>; summary: z.ZodString } & Shape> {
  return z.object({ type: z.literal(type), summary, ...shape }) as never;
}

export const Happening = z.discriminatedUnion("type", [
  happening("arrived", {
    cause: z.enum([
      "subscription",
      ...(["put", "forward", "reply", "command", "replay", "triggerEvent"] as const),
      ...(["report", "journal", "deadLetter", "redrive", "channel"] as const),
    ]),
    from: OtherQueue,
    by: z.string().optional(),
    delayedUntil: Time.optional(),
    schedule: z
      .object({ name: z.string(), manager: z.string(), time: Time })
      .optional()
      .describe("The schedule that put it, and for when."),
    channel: z.string().optional(),
    fromManager: z.string().optional(),
    targetQueue: z.string().optional().describe("Over a channel: the QUEUE@MANAGER that it was addressed to."),
    via: z
      .array(z.object({ type: z.enum(["alias", "remote"]), name: z.string() }))
      .optional()
      .describe("The aliases and remote queues that its address went through."),
  }),
  happening("verdict", {
    trigger: z.string(),
    rule: z.string(),
    version: z.int(),
    result: z.enum(["matched", "notMatched", "error"]),
    conditions: z.array(ConditionExplanation).describe("With the values that they saw. Empty after an erasure."),
    stop: z.boolean().optional().describe("Whether a match of this version skips the trigger's later rules."),
  }),
  happening("moreVerdicts", {
    trigger: z.string(),
    count: z.int().describe("How many more rules did not match. Those that came nearest have a `verdict`."),
  }),
  happening("attempt", {
    ...Action,
    endpoint,
    number: z.int(),
    webhookId: z.string().describe("The call's webhook-id or, in a batch, the item's id."),
    batch: z
      .object({ id: z.string(), size: z.int() })
      .optional()
      .describe("The webhook-id of its batch, and how many items that had."),
    split: z.boolean().optional().describe("The batch was then split, so this failure cost no retry."),
    delivered: z.boolean(),
    durationMs: z.number(),
    url: z.string(),
    method: z.string().optional().describe("Unless it is POST."),
    request: z
      .object({ headers: z.record(z.string(), z.string()), body: z.string(), size: z.int() })
      .optional()
      .describe("Built again from the rule's version, without the signature and the endpoint's own headers."),
    status: z.int().optional(),
    cause: z.string().optional().describe("If no answer came: dns, refused, tls, timeout and so on."),
    detail: z.string().optional(),
    response: z.string().optional(),
    responseHeaders: z.record(z.string(), z.string()).optional(),
    retryAt: Time.optional(),
  }),
  happening("waiting", {
    ...Action,
    endpoint,
    cause: z.enum(["paused", "breaker", "limit", "batch"]),
    until: Time.optional().describe("When the wait ended."),
  }),
  happening("sent", {
    ...Action,
    as: z.enum(["forward", "reply", "command", "replay", "subscription"]),
    to: OtherQueue,
    childId,
  }),
  happening("actionFailed", { ...Action, detail: z.string(), retryAt: Time.optional() }),
  happening("takenOver", {}),
  happening("unmatched", {}),
  happening("received", {
    by: z.string(),
    address: z.string().optional().describe("The reader's IP address."),
    until: Time,
  }),
  happening("backedOut", {
    cause: z.enum(["released", "leaseExpired", "rolledBack"]),
    backoutCount: z.int(),
    detail: z.string().optional().describe("Such as the reason that its reader gave."),
    until: Time.optional(),
  }),
  happening("retryRequested", { by: z.string() }),
  happening("skipped", { by: z.string() }),
  happening("purged", { by: z.string() }),
  happening("erased", { by: z.string() }),
  happening("redriven", { by: z.string(), to: OtherQueue }),
  happening("consumed", { by: z.enum(["reader", "trigger", "monitor", "channel", "subscription", "alias"]) }),
  happening("discarded", {
    cause: z.enum(["unmatched", "probe", "withdrawn", "failed", "unsubscribed", "unwanted", "outlived", "tooOld"]),
  }),
  happening("published", {
    customer: z.string().nullable().describe("Whom it was for: a customer, `*` for all, or null for none."),
    count: z.int().describe("How many subscriptions got a copy."),
    others: z.int().describe("How many were not for its customer, or did not want its label."),
    declined: z.int().describe("How many had a condition that did not hold."),
    declinedBy: z
      .array(z.object({ subscription: z.string(), condition: ConditionExplanation.optional() }))
      .describe("The first few of those, each with that condition and the values that it saw."),
  }),
  happening("deadLettered", { reason: z.string(), detail: z.string(), to: OtherQueue, copy: z.boolean() }),
  happening("stuck", { reason: z.string(), detail: z.string() }),
  happening("transferred", { channel: z.string(), toManager: z.string(), hops: z.int() }),
  happening("reported", {
    childId,
    conflict: z.boolean(),
    lost: z.string().optional().describe("Why the report was dead-lettered."),
    acknowledgement: AcknowledgementKind.optional().describe("What it acknowledges. Absent for the report of a hop."),
    reason: FailureReason.optional().describe("Of a failure."),
    onManager: z.string().optional().describe("Who made the acknowledgement, if it came back from another tenant."),
  }),
  happening("notAcknowledged", {
    cause: z.enum(["notAsked", "inDoubt", "earlierRelease", "notListed"]),
    detail: z.string(),
  }),
  happening("hop", {
    event: z.enum(["sent", "received"]),
    onManager: z.string().describe("The manager of another tenant or installation that reported it."),
    nextManager: z.string().nullable(),
    hops: z.int(),
    reportedAt: Time.describe("By that manager's clock."),
    outcome: Outcome.optional(),
    childId,
  }),
  ...TriggeringEvent.options,
]);
export type Happening = z.infer<typeof Happening>;

export const Place = z.object({
  messageId: z.string(),
  manager: z.string(),
  queue: z.string(),
  topic,
  subscription: z.string().optional().describe("Whose copy, or whose copy's dead letter, it is about."),
});
export type Place = z.infer<typeof Place>;

export const TimelineEvent = z.intersection(Happening, Place.extend({ at: Time }));
export type TimelineEvent = z.infer<typeof TimelineEvent>;

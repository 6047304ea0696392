import type { z } from "zod";
import { counted } from "../../../common/counted.ts";
import type { Draft } from "../../catalog/draft.ts";
import { subscriptionsByCustomer } from "../../catalog/indexes.ts";
import type { Entry } from "../../catalog/kinds.ts";
import { requireReference } from "../../catalog/missing.ts";
import { EVENTS_TOPIC } from "../../catalog/names.ts";
import { ManagerRef } from "../../catalog/refs.ts";
import { QueueSettings } from "../../catalog/settings/queue.ts";
import { SubscriptionSettings, WebhookSettings } from "../../catalog/settings/subscription.ts";
import { webhookOf } from "../../catalog/webhook-of.ts";
import { defineQueue } from "../../engine/queues/define-queue.ts";
import { requireSend } from "../../engine/routing/require-send.ts";
import { compileConditions } from "../../expressions/conditions.ts";
import { invalidField, Refusal } from "../../platform/errors.ts";
import { EndpointInput } from "../endpoints/endpoint-input.ts";
import { sealSecrets } from "../endpoints/seal-secrets.ts";
import { INBOX_HOST } from "../webhooks/answer-in-inbox.ts";
import { describeMissingTopic } from "./define-topic.ts";
import { EVENT_LABELS } from "./events.ts";

const { auth, clientCertificate, secret } = EndpointInput.shape;
export const WebhookInput = WebhookSettings.extend({ auth, clientCertificate, secret });

export const SubscriptionInput = SubscriptionSettings.omit({ switchedOff: true }).extend({
  ...ManagerRef.shape,
  webhook: WebhookInput.nullable().default(null),
});
export type SubscriptionInput = z.infer<typeof SubscriptionInput>;

/** A subscription cannot change its topic or its customer, since its backlog and its history belong to those. */
function refuseMove(stored: Entry<"subscription"> | undefined, input: SubscriptionInput): void {
  if (!stored) return;
  const again = "Delete the subscription, and make it again.";
  for (const field of ["topic", "customer"] as const)
    if (stored.settings[field] !== input[field]) throw invalidField(field, `cannot be changed. ${again}`);
  if (!stored.settings.webhook !== !input.webhook)
    throw invalidField("webhook", `a webhook cannot become a queue, nor a queue a webhook. ${again}`);
}

function requireTopic(draft: Draft, { topic: name, manager, customer }: SubscriptionInput): void {
  if (name === EVENTS_TOPIC && customer) throw invalidField("customer", `${EVENTS_TOPIC} is for the tenant alone`);
  if (name === EVENTS_TOPIC && !draft.find("queue", name, manager))
    defineQueue(draft, { ...QueueSettings.parse({ type: "topic", labels: EVENT_LABELS }), name, manager });
  const type = draft.find("queue", name, manager)?.settings.type;
  if (type === "topic") return;
  const message = type ? `"${name}" is a queue, not a topic.` : describeMissingTopic(draft, { name, manager }, false);
  throw new Refusal("invalid_reference", message, { field: "topic" });
}

function requireRoom(draft: Draft, name: string): void {
  requireReference(draft, "customer", { name }, "customer");
  const { maxSubscriptions } = draft.get("customer", { name }).settings;
  if (draft.where(subscriptionsByCustomer, name).length < maxSubscriptions) return;
  const message = `The customer "${name}" may have ${counted(maxSubscriptions, "subscription")}. Delete one, or raise its maxSubscriptions.`;
  throw new Refusal("conflict", message, { field: "customer" });
}

/** Creates or replaces a subscription. If it is new and has a webhook, returns the signing secret. */
export function defineSubscription(draft: Draft, input: SubscriptionInput): { secret?: string } {
  const { name, manager, webhook, ...settings } = input;
  const { topic, customer, queue } = settings;
  const ref = { name, manager };
  draft.scope.require("manage");
  draft.scope.require("peek", { name: topic, manager });
  if (!queue === !webhook)
    throw invalidField(queue ? "queue" : "webhook", "a subscription needs one of queue and webhook");
  const before = draft.find("subscription", name, manager);
  refuseMove(draft.stored("subscription", ref) as Entry<"subscription"> | undefined, input);
  draft.get("manager", { name: manager });
  requireTopic(draft, input);
  if (customer && !before) requireRoom(draft, customer);
  compileConditions(settings.conditions);
  if (!webhook) {
    requireSend(draft, draft.scope, manager, queue as string);
    draft.put("subscription", ref, { ...settings, webhook });
    return {};
  }
  if (new URL(webhook.url).hostname === INBOX_HOST)
    throw invalidField("webhook.url", "only an endpoint can use the inbox");
  const { settings: shown, sealed, secret } = sealSecrets(draft, webhook, before && webhookOf(before), "webhook.");
  const switchedOff = webhook.paused ? before?.settings.switchedOff : undefined;
  draft.put("subscription", ref, { ...settings, webhook: shown, ...(switchedOff && { switchedOff }) }, sealed);
  return before ? {} : { secret };
}

/** The copies that still wait for the subscription are discarded. Its dead letters stay. */
export function deleteSubscription(draft: Draft, ref: ManagerRef): void {
  draft.scope.require("manage");
  draft.remove("subscription", ref);
}

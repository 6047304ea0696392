import type { Inputs, Outputs } from "../api/trpc.ts";
import { type BatchValues, batchInputOf, batchValuesOf } from "../endpoints/batch-values.ts";
import { type WebhookValues, webhookInputOf, webhookValuesOf } from "../endpoints/endpoint-values.ts";
import { readClause } from "../rules/clause.ts";
import type { Condition } from "../rules/rule-values.ts";
import { defaultManager } from "../shell/paths.ts";

export type Subscription = Outputs["subscriptions"]["get"];

/** Holds the fields of both kinds of destination, so that trying the other loses nothing. */
export interface SubscriptionValues
  extends WebhookValues,
    BatchValues,
    Pick<Subscription, "name" | "manager" | "description" | "topic" | "labels"> {
  customer: string;
  conditions: Condition[];
  destination: "webhook" | "queue";
  queue: string;
  maxDepth: number | null;
}

export function valuesOf(subscription?: Subscription): SubscriptionValues {
  const { name = "", manager = defaultManager, description = "", topic = "", labels = [] } = subscription ?? {};
  const { customer, conditions = [], queue, webhook, maxDepth = null } = subscription ?? {};
  return {
    ...{ name, manager, description, topic, labels, maxDepth },
    ...webhookValuesOf(webhook ?? {}),
    ...batchValuesOf(webhook?.batch),
    customer: customer ?? "",
    conditions: conditions.map((source) => ({ source, clause: readClause(source) })),
    destination: queue ? "queue" : "webhook",
    queue: queue ?? "",
  };
}

/** `secret` is the person's own signing secret for a new webhook. */
export function inputOf(values: SubscriptionValues, secret?: string): Inputs["subscriptions"]["put"] {
  const { name, manager, description, topic, labels, destination } = values;
  return {
    ...{ name, manager, description, topic, labels },
    customer: values.customer || null,
    conditions: values.conditions.map(({ source }) => source),
    maxDepth: values.maxDepth ?? undefined,
    ...(destination === "queue"
      ? { queue: values.queue }
      : { webhook: { ...webhookInputOf(values), batch: batchInputOf(values), secret } }),
  };
}

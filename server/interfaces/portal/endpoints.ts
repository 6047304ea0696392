import { createHmac } from "node:crypto";
import { z } from "zod";
import { subscriptionsByCustomer } from "../../catalog/indexes.ts";
import type { Definition } from "../../catalog/kinds.ts";
import { Etag } from "../../catalog/listing.ts";
import { etagOf } from "../../catalog/precondition.ts";
import { type Endpoint, webhookOf } from "../../catalog/webhook-of.ts";
import { ShownAttempt } from "../../delivery/endpoints/recent-attempts.ts";
import { overlapsEndAt } from "../../delivery/endpoints/rotate-secret.ts";
import { readSubscriptionHealth, SubscriptionHealth } from "../../delivery/topics/subscription-health.ts";
import { Time } from "../../platform/clock.ts";
import { deriveKey } from "../../platform/secrets.ts";
import { PortalRefusal } from "./refusals.ts";
import type { Visitor } from "./visit.ts";

/** To a customer, a subscription with a webhook is an endpoint. */

export type Subscription = Definition<"subscription">;

export const EndpointId = z.string().regex(/^ep_[0-9a-f]{24}$/, "must be an endpoint's id: ep_ and 24 hex digits");

export const EndpointView = z.object({
  id: z.string(),
  url: z.string(),
  urlLocked: z
    .boolean()
    .describe("The sender has given it headers, credentials or certificates, so only they can change the URL."),
  description: z.string(),
  eventTypes: z.array(z.string()).describe("None means all."),
  paused: z.boolean(),
  batched: z.boolean().describe("The sender has chosen to send it many events in one request."),
  status: z.enum(SubscriptionHealth.shape.status.options),
  switchedOff: z.enum(["gone", "failing"]).nullable().describe("It answered 410, or failed for five days."),
  waiting: z.int().describe("Events that wait for a retry, or for the endpoint."),
  failed: z.int().describe("Events that are no longer retried, counted up to 1,000."),
  failingSince: Time.nullable(),
  lastFailure: ShownAttempt.pick({ at: true, status: true, cause: true })
    .extend({ urlChangedSince: z.boolean() })
    .nullable(),
  oldSecretsEndAt: z.array(Time).describe("When each earlier secret stops signing."),
  etag: Etag,
});
export type EndpointView = z.infer<typeof EndpointView>;

const publicIds = new WeakMap<Subscription, { id: string; etag: string }>();

/**
 * The id and etag that a customer sees. The real ones would reveal how many objects and changes the tenant has, and the
 * subscription's name is the tenant's own.
 */
export function publicIdsOf({ services }: Visitor, subscription: Subscription): { id: string; etag: string } {
  let ids = publicIds.get(subscription);
  if (!ids) {
    const key = deriveKey(services.config.keyring.first, "portal ids");
    const digest = (text: string): string => createHmac("sha256", key).update(text).digest("hex").slice(0, 24);
    ids = { id: `ep_${digest(`${subscription.id}`)}`, etag: digest(`${subscription.id} ${etagOf(subscription)}`) };
    publicIds.set(subscription, ids);
  }
  return ids;
}

/** All that a visitor can reach, the oldest first. */
export function ownEndpoints({ catalog, customer, topic }: Visitor): Subscription[] {
  // The index goes by name, and a request can outlast its customer and meet another of that name.
  if (catalog.find("customer", customer.name)?.id !== customer.id) return [];
  return catalog
    .where(subscriptionsByCustomer, customer.name)
    .filter(({ manager, settings }) => settings.webhook && settings.topic === topic.name && manager === topic.manager)
    .sort((a, b) => a.createdVersion - b.createdVersion);
}

export function ownEndpoint(visitor: Visitor, id: string): Subscription {
  const found = ownEndpoints(visitor).find((subscription) => publicIdsOf(visitor, subscription).id === id);
  if (!found) throw new PortalRefusal("not_found", `There is no endpoint ${id}.`);
  return found;
}

/** The customer's subscriptions that this link does not show take up room too. */
export function maxEndpoints(visitor: Visitor): number {
  const { catalog, customer } = visitor;
  const { maxSubscriptions } = (catalog.byId("customer", customer.id) ?? customer).settings;
  const hidden = catalog.where(subscriptionsByCustomer, customer.name).length - ownEndpoints(visitor).length;
  return Math.max(0, maxSubscriptions - hidden);
}

/** Whoever can move the URL can read what is sent to it, or spend the credentials on another path of the same host. */
export function isUrlLocked(subscription: Subscription): boolean {
  const { auth, headers, clientCertificate, certificateAuthority } = (webhookOf(subscription) as Endpoint).settings;
  return auth.type !== "none" || Object.keys(headers).length > 0 || Boolean(clientCertificate ?? certificateAuthority);
}

export async function endpointViews(visitor: Visitor, subscriptions: Subscription[]): Promise<EndpointView[]> {
  const healthOf = await readSubscriptionHealth(visitor, subscriptions);
  return subscriptions.map((subscription) => {
    const { description, labels, switchedOff = null } = subscription.settings;
    const webhook = webhookOf(subscription) as Endpoint;
    const { origin, pathname } = new URL(webhook.settings.url);
    const { status, backlog, deadLetters, failingSince, lastFailure } = healthOf(subscription);
    return {
      ...publicIdsOf(visitor, subscription),
      ...{ description, status, switchedOff, failingSince },
      // An attempt keeps its URL without the query.
      lastFailure: lastFailure && { ...lastFailure, urlChangedSince: lastFailure.url !== origin + pathname },
      url: webhook.settings.url,
      urlLocked: isUrlLocked(subscription),
      eventTypes: labels,
      paused: webhook.settings.paused,
      batched: Boolean(subscription.settings.webhook?.batch),
      waiting: backlog,
      failed: deadLetters,
      oldSecretsEndAt: overlapsEndAt(visitor.services, webhook),
    };
  });
}

export async function endpointView(visitor: Visitor, id: string): Promise<EndpointView> {
  return (await endpointViews(visitor, [ownEndpoint(visitor, id)]))[0] as EndpointView;
}

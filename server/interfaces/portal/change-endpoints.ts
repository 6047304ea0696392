import { randomBytes } from "node:crypto";
import { isIP } from "node:net";
import { z } from "zod";
import type { Catalog } from "../../catalog/catalog.ts";
import { changeSettings } from "../../catalog/change-settings.ts";
import type { Draft } from "../../catalog/draft.ts";
import { Description, Label, text } from "../../catalog/names.ts";
import { etagOf, requirePrecondition } from "../../catalog/precondition.ts";
import { defineSubscription, SubscriptionInput } from "../../delivery/topics/define-subscription.ts";
import { INBOX_HOST } from "../../delivery/webhooks/answer-in-inbox.ts";
import { didYouMean } from "../../platform/near-names.ts";
import { OneAtATimeEach } from "../../platform/one-at-a-time.ts";
import { parseNetworks, refusedRange } from "../../platform/outbound/address-guard.ts";
import { applyPatch } from "../api/patch.ts";
import type { Conditions } from "../api/versioned.ts";
import {
  EndpointId,
  isUrlLocked,
  maxEndpoints,
  ownEndpoint,
  ownEndpoints,
  publicIdsOf,
  type Subscription,
} from "./endpoints.ts";
import { spend } from "./limits.ts";
import { invalidField, linkEnded, PortalRefusal } from "./refusals.ts";
import type { Visitor } from "./visit.ts";

const Url = text(2048)
  .trim()
  .refine(
    (url) => /^https?:\/\/[^\s\p{Cc}/][^\s\p{Cc}]*$/iu.test(url) && URL.canParse(url),
    "must be a whole URL with no spaces, such as https://example.com/webhooks",
  )
  .refine((url) => !URL.parse(url)?.username && !URL.parse(url)?.password, "cannot hold a user name or password");

const EventTypes = z.array(Label.min(1)).max(500).describe("From the list of event types. None means all.");

export const NewEndpoint = z.strictObject({ url: Url, description: Description, eventTypes: EventTypes.default([]) });

export const EndpointEdit = z.strictObject({
  id: EndpointId,
  url: Url.optional(),
  description: Description.unwrap().optional(),
  eventTypes: EventTypes.optional(),
  paused: z.boolean().optional().describe("Events are kept while it is paused. False also ends being switched off."),
});

export interface ChangingVisitor extends Visitor {
  conditions: z.infer<typeof Conditions>;
}

/** A tenant's customers wait here, so that a change of the tenant's own is never behind more than one of theirs. */
const lines = new OneAtATimeEach<Catalog>();

async function changeAsCustomer<T>(visitor: Visitor, edit: (draft: Draft) => T): Promise<T> {
  const { services, scope, catalog, customer } = visitor;
  await spend(visitor, "changes");
  return lines.run(catalog, () =>
    changeSettings(services, scope, (draft) => {
      if (draft.stored("customer", customer)?.id !== customer.id) throw linkEnded();
      return edit(draft);
    }),
  );
}

/** Gives `edit` the endpoint as it is under the tenant's lock, unless it is no longer as the customer saw it. */
export function changeEndpoint<T>(
  visitor: ChangingVisitor,
  id: string,
  edit: (draft: Draft, subscription: Subscription) => T,
): Promise<T> {
  // Checked here too, so that a wrong id is refused without taking the tenant's lock.
  ownEndpoint(visitor, id);
  return changeAsCustomer(visitor, (draft) => {
    const subscription = ownEndpoint(visitor, id);
    const { etag } = publicIdsOf(visitor, subscription);
    const real = (etags?: string[]): string[] | undefined =>
      etags?.flatMap((given) => (given === "*" || given === etag ? etagOf(subscription) : []));
    const [ifMatch, ifNoneMatch] = [real(visitor.conditions.ifMatch), real(visitor.conditions.ifNoneMatch)];
    requirePrecondition(draft, { kind: "subscription", ref: subscription, ifMatch, ifNoneMatch });
    return edit(draft, subscription);
  });
}

/** Only to say so early where the URL itself shows it. What a name resolves to is checked at each connection. */
function refusePrivate({ services }: Visitor, url: string): void {
  const { hostname } = new URL(url);
  const address = /(^|\.)localhost$/.test(hostname) ? "127.0.0.1" : hostname.replace(/^\[|\]$/g, "");
  const allowed = parseNetworks(services.config.allowCustomerNetworks);
  if (hostname === INBOX_HOST || (isIP(address) && refusedRange(address, allowed)))
    throw invalidField("url", `${hostname} is not a public address. Use one that can be reached from the internet.`);
}

/** A customer writes no patterns, which every publication for it would have to be matched against. */
function requireListed({ topic }: Visitor, wanted: string[], held: string[] = []): string[] {
  const listed = (topic.settings.labels ?? []).map(({ name }) => name);
  const [unknown] = new Set(wanted).difference(new Set([...listed, ...held]));
  if (unknown !== undefined)
    throw invalidField("eventTypes", `"${unknown}" is not an event type.${didYouMean(unknown, listed)}`);
  return [...new Set(wanted)];
}

export async function addEndpoint(
  visitor: Visitor,
  { url, description, eventTypes }: z.infer<typeof NewEndpoint>,
): Promise<{ id: string; secret: string }> {
  const { catalog, customer, topic } = visitor;
  refusePrivate(visitor, url);
  const input = SubscriptionInput.parse({
    name: `${customer.name.slice(0, 100)}-${randomBytes(6).toString("hex")}`,
    manager: topic.manager,
    topic: topic.name,
    customer: customer.name,
    description,
    labels: requireListed(visitor, eventTypes),
    webhook: { url },
  });
  const giveBack = await spend(visitor, "new endpoints");
  const { secret } = await changeAsCustomer(visitor, (draft) => {
    const most = maxEndpoints(visitor);
    if (ownEndpoints(visitor).length >= most)
      throw new PortalRefusal("conflict", `You have reached your limit of ${most} endpoint${most === 1 ? "" : "s"}.`);
    return defineSubscription(draft, input);
  }).catch(async (error: unknown) => {
    await giveBack();
    throw error;
  });
  return { id: publicIdsOf(visitor, catalog.get("subscription", input)).id, secret: secret as string };
}

/** All that the tenant has set stays as it is. */
export async function editEndpoint(
  visitor: ChangingVisitor,
  { id, url, description, eventTypes, paused }: z.infer<typeof EndpointEdit>,
): Promise<void> {
  await changeEndpoint(visitor, id, (draft, subscription) => {
    const { name, manager, settings } = subscription;
    if (url !== undefined && url !== settings.webhook?.url) {
      if (isUrlLocked(subscription))
        throw invalidField("url", "was set up for you with credentials, so only support can change it");
      refusePrivate(visitor, url);
    }
    const labels = eventTypes && requireListed(visitor, eventTypes, settings.labels);
    const patch = { name, manager, description, labels, webhook: { url, paused } };
    defineSubscription(draft, applyPatch(SubscriptionInput, settings, patch));
  });
}

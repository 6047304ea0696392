import type { Catalog } from "../../catalog/catalog.ts";
import type { BatchSettings } from "../../catalog/settings/batch.ts";
import { type Endpoint, isCustomers } from "../../catalog/webhook-of.ts";
import type { Work } from "../../engine/lanes/claim.ts";
import type { Delivery } from "../../engine/messages/delivery.ts";
import type { ActionProgress } from "../../engine/messages/delivery-data.ts";
import { ATTRIBUTE_PREFIX } from "../cloudevents/attributes.ts";
import type { WebhookAction } from "../triggers/call-webhook.ts";
import type { Pass, PassHost } from "../triggers/pass.ts";
import { propertyHeaders } from "../triggers/property-headers.ts";
import type { Attempt, WebhookCall } from "../webhooks/outcome.ts";
import { CLOUD_EVENT_BATCH, cloudEventItem, itemProperties, PLAIN_BATCH, plainItem } from "./batch-body.ts";
import type { Destination, ItemOutcome } from "./item.ts";

/** A batch is due this much before its time, or a quarter of a shorter wait, so that its call is not late. */
const LEAD_MS = 100;
/** It is also due this much before one of its messages would expire. */
const BEFORE_EXPIRY_MS = 1000;

/** Whether the rule has been changed, or taken from its trigger, since it matched. */
export function hasRuleChanged(
  catalog: Catalog,
  action: Pick<ActionProgress, "trigger" | "rule" | "version">,
): boolean {
  const rule = catalog.byId("rule", action.rule);
  return (
    rule?.revision !== action.version || !catalog.byId("trigger", action.trigger)?.settings.rules.includes(rule.name)
  );
}

/**
 * When the message's batch must be sent. The wait counts from the message's arrival, so a message that was held up by
 * its group or by a limit does not wait again. A retry is due at once.
 */
function dueAtOf(
  { arrivedAt, data: { expiresAt } }: Delivery,
  { attempts, retryAt }: ActionProgress,
  { waitSeconds }: BatchSettings,
): number {
  if (attempts > 0 || retryAt !== undefined) return 0;
  const waitMs = waitSeconds * 1000;
  const waited = arrivedAt + Math.floor(waitMs - Math.min(LEAD_MS, waitMs / 4));
  return Math.min(waited, (expiresAt ?? Number.POSITIVE_INFINITY) - BEFORE_EXPIRY_MS);
}

/** Drops the `ce-` headers, since in a batch each CloudEvent has its attributes in its own JSON. */
function withoutAttributes(headers: Record<string, string> = {}): Record<string, string> {
  return Object.fromEntries(Object.entries(headers).filter(([name]) => !name.startsWith(ATTRIBUTE_PREFIX)));
}

/** A function of its own, so that the closure does not hold the pass and its body while a batch waits for minutes. */
function outdatedCheck(catalog: Catalog, { id, subscription }: Endpoint, action: ActionProgress): () => boolean {
  const { trigger, rule, version } = action;
  return subscription
    ? () => catalog.byId("subscription", id) !== subscription
    : () => hasRuleChanged(catalog, { trigger, rule, version });
}

function backlogCheck({ turns }: PassHost, { lane }: Work, { tenantId, queueId }: Delivery): () => boolean {
  return () => lane.isBehind() || turns.hasWaiting({ tenantId, queueId });
}

/**
 * Sends what would have been one call as an item of a batch. Failed calls that cost the item no retry, because their
 * batch was split, are added to `splitCalls`.
 */
export function joinBatch(
  host: PassHost,
  work: Work,
  { delivery, catalog, subject: { facts, isPlainJson }, watch }: Pass,
  action: ActionProgress,
  { endpoint, content, cloudEvent, batch: settings }: WebhookAction & { batch: BatchSettings },
  { webhookId: id, messageId, headers, body, resumed, abandoned }: WebhookCall,
  splitCalls: Attempt[],
): Promise<ItemOutcome> {
  const { listen, retry } = endpoint.settings;
  const built = cloudEvent ? withoutAttributes(content.headers) : content.headers;
  const alone = action.alone === true;
  // Copies that wait for a batch count in their subscription's backlog, and must not fill it.
  const room = endpoint.subscription?.settings.maxDepth ?? settings.max;
  const max = alone || watch.serialized || listen ? 1 : Math.min(settings.max, room);
  const to: Destination = {
    endpoint,
    settings: max === settings.max ? settings : { ...settings, max },
    format: cloudEvent ? CLOUD_EVENT_BATCH : PLAIN_BATCH,
    path: content.path,
    // A call that is held for `signalbox listen` needs its message's properties, to keep its order and to be erasable.
    headers: listen ? { ...withoutAttributes(propertyHeaders(facts, action.attempts + 1)), ...built } : built,
    isOutdated: outdatedCheck(catalog, endpoint, action),
    moreComing: backlogCheck(host, work, delivery),
  };
  const contentType = headers["content-type"] ?? facts.contentType;
  const checked = isPlainJson && body === facts.body && contentType === facts.contentType;
  const { pieces, bytes } = cloudEvent
    ? cloudEventItem(id, contentType, body)
    : plainItem(id, itemProperties(facts, isCustomers(endpoint)), contentType, body, checked);
  const item = {
    id,
    messageId,
    delivery,
    pieces,
    bytes,
    resumed,
    alone,
    abandoned,
    splitCalls,
    dueAt: dueAtOf(delivery, action, settings),
    hasFailed: action.failures > 0,
    lastTry: action.failures >= retry.delaysSeconds.length,
  };
  // If the endpoint takes no calls, the item goes alone: it is then parked at once, or serves as the breaker's probe.
  const byItself = max === 1 || !host.dispatcher.takesCalls(endpoint);
  if (!byItself) work.sharesCall();
  const request = built || content.path ? JSON.stringify([content.path, built]) : "";
  const version = endpoint.subscription?.revision ?? action.version;
  const key = `${delivery.queueId} ${action.trigger} ${action.rule} ${version} ${endpoint.id} ${request}`;
  return host.batcher.join(key, to, item, byItself);
}

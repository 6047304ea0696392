import type { Call } from "../../catalog/actions/action-type.ts";
import type { BatchSettings } from "../../catalog/settings/batch.ts";
import { type Endpoint, isCustomers } from "../../catalog/webhook-of.ts";
import type { Work } from "../../engine/lanes/claim.ts";
import { hasExpired } from "../../engine/messages/delivery.ts";
import type { ActionProgress } from "../../engine/messages/delivery-data.ts";
import { publicId } from "../../engine/messages/message.ts";
import type { ItemOutcome } from "../batches/item.ts";
import { joinBatch } from "../batches/join-batch.ts";
import { asCloudEvent } from "../cloudevents/as-cloud-event.ts";
import type { Content } from "../rules/render-action.ts";
import type { Attempt, WebhookCall } from "../webhooks/outcome.ts";
import { noteAttempt, noteOutcome } from "./note-outcome.ts";
import type { Pass, PassHost } from "./pass.ts";
import { propertyHeaders } from "./property-headers.ts";

function webhookCall(
  { delivery, message, subject }: Pass,
  action: ActionProgress,
  { endpoint, content, batch, cloudEvent }: WebhookAction,
  abandoned: () => boolean,
): WebhookCall {
  // A plain batch item has its properties in its JSON. A CloudEvent's attributes are made from these headers.
  const headers =
    batch && !cloudEvent ? {} : propertyHeaders(subject.facts, action.attempts + 1, isCustomers(endpoint));
  if (content.contentType) headers["content-type"] = content.contentType;
  // The sequence number tells apart two copies of one message that were forwarded to the same queue.
  const own = endpoint.subscription?.id ?? `${action.trigger}_${action.rule}_${delivery.data.firstSeq ?? delivery.seq}`;
  return {
    endpoint,
    webhookId: `${publicId(message.id)}_${own}`,
    messageId: message.id,
    path: content.path,
    headers: content.headers ? { ...headers, ...content.headers } : headers,
    body: content.body ?? message.body,
    resumed: delivery.data.resumed === true,
    wantResponse: action.copies > 0 && message.properties.replyTo !== undefined,
    abandoned,
  };
}

export interface WebhookAction {
  endpoint: Endpoint;
  content: Content;
  cloudEvent?: Call["cloudEvent"];
  batch?: BatchSettings;
  transactional: boolean;
}

/** Makes one action's call, if it is still wanted when its endpoint has room, and notes the outcome in the pass. */
export async function callWebhook(
  host: PassHost,
  work: Work,
  pass: Pass,
  action: ActionProgress,
  webhook: WebhookAction,
  unwanted: () => boolean,
): Promise<ItemOutcome["kind"]> {
  const { cloudEvent, batch, transactional } = webhook;
  // This is asked only of a call that has had to wait. A call that begins at once has not expired.
  const abandoned = (): boolean => unwanted() || hasExpired(pass.delivery, host.clock.now());
  const call = webhookCall(pass, action, webhook, abandoned);
  if (cloudEvent) Object.assign(call, asCloudEvent(cloudEvent, pass.subject.facts, call));
  let outcome: ItemOutcome;
  if (unwanted()) outcome = { kind: "abandoned" };
  else if (!batch) outcome = await host.dispatcher.send(call);
  else {
    const splitCalls: Attempt[] = [];
    outcome = await joinBatch(host, work, pass, action, { ...webhook, batch }, call, splitCalls);
    for (const attempt of splitCalls) {
      action.retryAt = undefined;
      noteAttempt(pass, action, call, { ...attempt, split: true }, false);
    }
  }
  noteOutcome(pass, action, call, outcome, transactional);
  return outcome.kind;
}

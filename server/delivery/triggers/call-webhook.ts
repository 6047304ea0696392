import type { Call } from "../../catalog/actions/action-type.ts";
import type { RetryPolicy } from "../../catalog/settings/retry-policy.ts";
import { type Endpoint, isCustomers } from "../../catalog/webhook-of.ts";
import { hasExpired } from "../../engine/messages/delivery.ts";
import type { ActionProgress } from "../../engine/messages/delivery-data.ts";
import { BUILT_IN } from "../../engine/messages/delivery-data.ts";
import { publicId } from "../../engine/messages/message.ts";
import { asCloudEvent } from "../cloudevents/as-cloud-event.ts";
import type { Content } from "../rules/render-action.ts";
import type { Outcome, WebhookCall } from "../webhooks/outcome.ts";
import { retryDelayMs } from "../webhooks/retry-delay.ts";
import type { PassHost } from "./pass.ts";
import { failForGood, type Pass } from "./pass.ts";
import { propertyHeaders } from "./property-headers.ts";

/** A transaction is tried up to the backout threshold, so a policy that runs out first repeats its last delay. */
export function nextDelayMs(
  policy: RetryPolicy,
  failures: number,
  transactional: boolean,
  retryAfterMs?: number,
): number | null {
  if (!transactional) return retryDelayMs(policy, failures, retryAfterMs);
  return retryDelayMs(policy, Math.min(failures, policy.delaysSeconds.length) || 1, retryAfterMs) ?? 1000;
}

function webhookCall(
  { delivery, message, subject }: Pass,
  action: ActionProgress,
  endpoint: Endpoint,
  content: Content,
  abandoned: () => boolean,
): WebhookCall {
  const headers = propertyHeaders(subject.facts, action.attempts + 1, isCustomers(endpoint));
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

/** Writes a call's outcome into the pass. */
function noteOutcome(
  pass: Pass,
  action: ActionProgress,
  call: WebhookCall,
  outcome: Outcome,
  transactional: boolean,
): void {
  if (outcome.kind === "abandoned") {
    pass.interrupted = true;
    return;
  }
  const { trigger, rule, version }: Partial<ActionProgress> = action.version === BUILT_IN ? {} : action;
  const endpoint = pass.catalog.endpoint(call.endpoint.id) ?? call.endpoint;
  if (outcome.kind === "waiting") {
    const { cause, attempt } = outcome;
    pass.waitsFor.set(action, endpoint.id);
    const detail = attempt?.status ? `The endpoint answered ${attempt.status}.` : undefined;
    if (action.waiting !== cause || detail)
      pass.steps.push({ type: "waiting", trigger, rule, endpoint: endpoint.id, cause, detail });
    action.waiting = cause;
    return;
  }

  const { attempt } = outcome;
  pass.waitsFor.delete(action);
  action.attempts++;
  action.waiting = undefined;
  action.retryAt = undefined;
  action.endpoint = outcome.kind === "failed" ? endpoint.id : undefined;
  if (outcome.kind === "delivered") {
    const response = call.wantResponse ? outcome.response : undefined;
    if (response)
      Object.assign(action, {
        failures: 0,
        reply: { contentType: response.contentType, body: response.body.toString("base64") },
      });
    else action.status = "done";
  } else {
    const cause = attempt.status ? `status ${attempt.status}` : (attempt.cause ?? "no answer");
    const detail = `The ${endpoint.subscription ? "subscription" : "endpoint"} "${endpoint.name}" failed: ${cause}.`;
    const delay = nextDelayMs(endpoint.settings.retry, ++action.failures, transactional, outcome.retryAfterMs);
    if (delay === null) failForGood(action, "retriesExhausted", detail);
    else action.retryAt = Math.ceil(attempt.at + attempt.ms + delay);
    if (transactional) Object.assign(action, { status: "rolledBack", failure: { reason: "backout", detail } });
  }
  pass.steps.push({
    type: "attempt",
    trigger,
    rule,
    version,
    endpoint: endpoint.id,
    number: action.attempts,
    webhookId: call.webhookId,
    delivered: outcome.kind === "delivered",
    retryAt: action.retryAt,
    ...attempt,
  });
}

export interface WebhookAction {
  endpoint: Endpoint;
  content: Content;
  cloudEvent?: Call["cloudEvent"];
  transactional: boolean;
}

/** Makes one action's call, if it is still wanted when its endpoint has room, and notes the outcome in the pass. */
export async function callWebhook(
  { dispatcher, clock }: PassHost,
  pass: Pass,
  action: ActionProgress,
  { endpoint, content, cloudEvent, transactional }: WebhookAction,
  unwanted: () => boolean,
): Promise<Outcome["kind"]> {
  // Asked only of a call that has had to wait: one that begins at once was in time.
  const abandoned = (): boolean => unwanted() || hasExpired(pass.delivery, clock.now());
  const call = webhookCall(pass, action, endpoint, content, abandoned);
  if (cloudEvent) Object.assign(call, asCloudEvent(cloudEvent, pass.subject.facts, call));
  const outcome = unwanted() ? ({ kind: "abandoned" } as const) : await dispatcher.send(call);
  noteOutcome(pass, action, call, outcome, transactional);
  return outcome.kind;
}

import type { ActionProgress } from "../../engine/messages/delivery-data.ts";
import { BUILT_IN } from "../../engine/messages/delivery-data.ts";
import type { ItemOutcome } from "../batches/item.ts";
import type { Attempt, WebhookCall } from "../webhooks/outcome.ts";
import { nextDelayMs } from "../webhooks/retry-delay.ts";
import { failForGood, type Pass } from "./pass.ts";

/** The ids that an action's steps name. A built-in action has no trigger or rule. */
function namesOf(action: ActionProgress): Partial<ActionProgress> {
  return action.version === BUILT_IN ? {} : action;
}

export function noteAttempt(
  pass: Pass,
  action: ActionProgress,
  call: WebhookCall,
  attempt: Attempt,
  delivered: boolean,
): void {
  const { trigger, rule, version } = namesOf(action);
  pass.steps.push({
    type: "attempt",
    trigger,
    rule,
    version,
    endpoint: call.endpoint.id,
    number: ++action.attempts,
    webhookId: call.webhookId,
    delivered,
    retryAt: action.retryAt,
    ...attempt,
  });
}

function noteWait(
  pass: Pass,
  action: ActionProgress,
  endpoint: number,
  outcome: Extract<ItemOutcome, { kind: "waiting" | "gathering" }>,
): void {
  const { cause, attempt } = outcome.kind === "waiting" ? outcome : ({ cause: "batch", attempt: undefined } as const);
  if (outcome.kind === "waiting") pass.waitsFor.set(action, endpoint);
  else pass.places = (pass.places ?? new Map()).set(action, outcome.place);
  const { trigger, rule } = namesOf(action);
  const detail = attempt?.status ? `The endpoint answered ${attempt.status}.` : undefined;
  if (action.waiting !== cause || detail) pass.steps.push({ type: "waiting", trigger, rule, endpoint, cause, detail });
  action.waiting = cause;
}

/** Writes a call's outcome into the pass. */
export function noteOutcome(
  pass: Pass,
  action: ActionProgress,
  call: WebhookCall,
  outcome: ItemOutcome,
  transactional: boolean,
): void {
  if (outcome.kind === "abandoned") {
    pass.interrupted = true;
    return;
  }
  const endpoint = pass.catalog.endpoint(call.endpoint.id) ?? call.endpoint;
  pass.waitsFor.delete(action);
  pass.places?.delete(action);
  if (outcome.kind === "waiting" || outcome.kind === "gathering") {
    noteWait(pass, action, endpoint.id, outcome);
    return;
  }

  const { attempt } = outcome;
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
    const status =
      attempt.cause === "item" ? "its answer named this item" : attempt.status && `status ${attempt.status}`;
    const detail = `The ${endpoint.subscription ? "subscription" : "endpoint"} "${endpoint.name}" failed: ${status || (attempt.cause ?? "no answer")}.`;
    const delay = nextDelayMs(endpoint.settings.retry, ++action.failures, transactional, outcome);
    action.alone = outcome.alone || undefined;
    if (delay === null) failForGood(action, "retriesExhausted", detail);
    else action.retryAt = Math.ceil(attempt.at + attempt.ms + delay);
    if (transactional) Object.assign(action, { status: "rolledBack", failure: { reason: "backout", detail } });
  }
  noteAttempt(pass, action, call, attempt, outcome.kind === "delivered");
}

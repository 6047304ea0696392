import { z } from "zod";
import type { Draft } from "../../catalog/draft.ts";
import type { Definition } from "../../catalog/kinds.ts";
import { Label } from "../../catalog/names.ts";
import { type Endpoint, webhookOf } from "../../catalog/webhook-of.ts";
import type { Caller } from "../../engine/caller.ts";
import { isJson } from "../../expressions/places.ts";
import { array } from "../../platform/binary-array.ts";
import { isoTime } from "../../platform/clock.ts";
import { rowsOf } from "../../platform/database.ts";
import { Refusal } from "../../platform/errors.ts";
import { randomId } from "../../platform/secrets.ts";
import { batchBody, PLAIN_BATCH, plainItem } from "../batches/batch-body.ts";
import { resetBreaker } from "../endpoints/reset-breaker.ts";
import { revealSecret } from "../endpoints/reveal-secret.ts";
import { type Rotated, type RotationOptions, rotateSecrets } from "../endpoints/rotate-secret.ts";
import { sendTest, TEST_BODY, type TestResult } from "../endpoints/send-test.ts";
import { encoded } from "../triggers/property-headers.ts";
import type { CallHost } from "../webhooks/call-endpoint.ts";
import type { Dispatcher } from "../webhooks/dispatcher.ts";
import { endFailing } from "../webhooks/save-attempts.sql.ts";

/** An endpoint's operations, for a subscription's webhook. The caller must check the permission. */

type Subscription = Definition<"subscription">;

function requireWebhook(subscription: Subscription): Endpoint {
  const webhook = webhookOf(subscription);
  if (!webhook) throw new Refusal("conflict", "The subscription puts its copies on a queue, and has no webhook.");
  return webhook;
}

export const TestEvent = z.strictObject({
  label: Label.min(1)
    .optional()
    .describe("One that the topic lists. The call carries it, with its example as the body."),
});

function exampleOf({ catalog }: Caller, { settings, manager }: Subscription, label: string): string {
  const { labels } = catalog.get("queue", { name: settings.topic, manager }).settings;
  const listed = labels?.find(({ name }) => name === label);
  if (!listed)
    throw new Refusal("invalid_request", `label: "${label}" is not among the listed event types`, { field: "label" });
  return listed.example || JSON.stringify({ type: label });
}

function asBatch(
  now: number,
  label: string | undefined,
  contentType: string,
  body: string,
): { body: string; contentType: string } {
  const id = randomId("test");
  const properties = { messageId: id, label: label ?? null, sentAt: isoTime(now), headers: {} };
  const item = plainItem(id, properties, contentType, Buffer.from(body));
  return { body: batchBody(PLAIN_BATCH, [item]).toString(), contentType: PLAIN_BATCH.contentType };
}

/** A test call is not a message, so it has no history. If it succeeds, the subscription no longer counts as failing. */
export async function sendTestEvent(
  caller: Caller<CallHost & { dispatcher: Dispatcher }>,
  subscription: Subscription,
  { label }: z.infer<typeof TestEvent>,
): Promise<z.infer<typeof TestResult>> {
  const { services } = caller;
  const webhook = requireWebhook(subscription);
  const body = label === undefined ? TEST_BODY : exampleOf(caller, subscription, label);
  const contentType = isJson(body) ? "application/json" : "text/plain; charset=utf-8";
  const result = subscription.settings.webhook?.batch
    ? await sendTest(services, webhook, asBatch(services.clock.now(), label, contentType, body), {
        "signalbox-batch-size": "1",
      })
    : await sendTest(services, webhook, { body, contentType }, label ? { "signalbox-label": encoded(label) } : {});
  if (result.delivered) {
    await services.dispatcher.attempts.save();
    await rowsOf(services.pool, endFailing, [array.int4([subscription.id])]);
  }
  return result;
}

export function revealSubscriptionSecret(caller: Caller, subscription: Subscription): Promise<{ secret: string }> {
  return revealSecret(caller, requireWebhook(subscription));
}

export function resetSubscriptionBreaker(caller: Caller, subscription: Subscription): Promise<{ wasOpen: boolean }> {
  return resetBreaker(caller, requireWebhook(subscription));
}

export function rotateSubscriptionSecret(draft: Draft, seen: Subscription, options: RotationOptions): Rotated {
  const subscription = draft.stored("subscription", seen) as Subscription | undefined;
  // A subscription that was made again under the same name may belong to another customer.
  if (subscription?.id !== seen.id) throw new Refusal("not_found", "It has been deleted meanwhile.");
  const { sealed, ...rotated } = rotateSecrets(draft, requireWebhook(subscription), options);
  draft.put("subscription", subscription, subscription.settings, sealed);
  return rotated;
}

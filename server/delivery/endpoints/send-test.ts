import { z } from "zod";
import { Name } from "../../catalog/names.ts";
import { HeaderValue } from "../../catalog/settings/endpoint.ts";
import type { Endpoint } from "../../catalog/webhook-of.ts";
import { isoTime } from "../../platform/clock.ts";
import { randomId } from "../../platform/secrets.ts";
import { type CallHost, callEndpoint } from "../webhooks/call-endpoint.ts";
import { retrySoon } from "./follow-mending.ts";
import { ShownAttempt } from "./recent-attempts.ts";
import { closeOpenBreaker } from "./reset-breaker.ts";

export const TEST_BODY = '{"type":"signalbox.test"}';

export const TestCall = z.strictObject({
  name: Name,
  body: z.string().max(1_000_000).default(TEST_BODY),
  contentType: HeaderValue.min(1).default("application/json"),
});

export const TestResult = ShownAttempt.omit({ messageId: true }).extend({
  webhookId: z.string(),
  response: z.string().optional(),
  responseHeaders: z.record(z.string(), z.string()).optional(),
});

/** One signed call, also to an endpoint that is paused or down. It is not retried. If it succeeds, what waits for the endpoint goes. */
export async function sendTest(
  host: CallHost,
  endpoint: Endpoint,
  input: Omit<z.infer<typeof TestCall>, "name">,
  headers: Record<string, string> = {},
): Promise<z.infer<typeof TestResult>> {
  const webhookId = randomId("test");
  const { kind, attempt } = await callEndpoint(host, endpoint, {
    webhookId,
    headers: { ...headers, "content-type": input.contentType, "signalbox-test": "true" },
    body: Buffer.from(input.body),
    wantResponse: false,
  });
  if (kind === "delivered") {
    await closeOpenBreaker(host, endpoint);
    retrySoon(host, endpoint);
  }
  return { ...attempt, at: isoTime(attempt.at), delivered: kind === "delivered", webhookId };
}

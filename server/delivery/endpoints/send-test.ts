import { z } from "zod";
import type { SettingsHost } from "../../catalog/change-settings.ts";
import { Name } from "../../catalog/names.ts";
import { HeaderValue } from "../../catalog/settings/endpoint.ts";
import type { Scope } from "../../identity/tenants/scope.ts";
import { isoTime } from "../../platform/clock.ts";
import { randomId } from "../../platform/secrets.ts";
import { type CallHost, callEndpoint } from "../webhooks/call-endpoint.ts";
import { ShownAttempt } from "./recent-attempts.ts";

export const TestCall = z.strictObject({
  name: Name,
  body: z.string().max(1_000_000).default('{"type":"signalbox.test"}'),
  contentType: HeaderValue.min(1).default("application/json"),
});

export const TestResult = ShownAttempt.omit({ messageId: true }).extend({
  webhookId: z.string(),
  response: z.string().optional(),
  responseHeaders: z.record(z.string(), z.string()).optional(),
});

/** One signed call, also to an endpoint that is paused or down. It changes nothing, and is not retried. */
export async function sendTest(
  host: SettingsHost & CallHost,
  scope: Scope,
  input: z.infer<typeof TestCall>,
): Promise<z.infer<typeof TestResult>> {
  scope.require("manage");
  const endpoint = (await host.catalogs.fresh(scope.tenantId)).get("endpoint", input);
  const webhookId = randomId("test");
  const { kind, attempt } = await callEndpoint(host, endpoint, {
    webhookId,
    headers: { "content-type": input.contentType, "signalbox-test": "true" },
    body: Buffer.from(input.body),
    wantResponse: false,
  });
  return { ...attempt, at: isoTime(attempt.at), delivered: kind === "delivered", webhookId };
}

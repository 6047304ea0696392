import { type Endpoint, isCustomers } from "../../catalog/webhook-of.ts";
import type { Engine } from "../../engine/engine.ts";
import { decodeByContentType } from "../../platform/media-type.ts";
import type { OutboundResponse, ResponseHeaders } from "../../platform/outbound/exchange.ts";
import type { OutboundClient } from "../../platform/outbound/outbound-client.ts";
import { storable } from "./blank-secrets.ts";
import { holdForListener } from "./hold-for-listener.ts";
import type { Attempt, CallResult, WebhookCall } from "./outcome.ts";
import { parseRetryAfter } from "./retry-delay.ts";
import { sendRequest } from "./send-request.ts";
import { signedHeaders, type Target, targetOf, urlWithPath } from "./target.ts";

export type CallHost = Engine & { outbound: OutboundClient };

/** An answer is read this far, so that its connection can be used again. */
const DRAINED_BYTES = 256 * 1024;
const MAX_REPLY_BYTES = 4 * 1024 * 1024;
const KEPT_CHARACTERS = 1024;
/** Secrets are searched for this far into an answer, so that one which begins in the kept characters is found whole. */
const SEARCHED_BYTES = 16 * 1024;
const KEPT_HEADERS = 30;

function first(value: string | string[] | undefined): string | undefined {
  return Array.isArray(value) ? value[0] : value;
}

function storableHeaders(headers: ResponseHeaders, target: Target): Record<string, string> {
  const kept = Object.entries(headers).filter(([name]) => !/cookie|authorization/.test(name));
  return Object.fromEntries(
    kept.slice(0, KEPT_HEADERS).map(([name, value]) => [name.slice(0, 64), storable(String(value), target, 200)]),
  );
}

function judge(answer: OutboundResponse, attempt: Attempt, target: Target, wantResponse: boolean): CallResult {
  const { status, headers, body } = answer;
  attempt.status = status;
  const contentType = first(headers["content-type"]) ?? "application/octet-stream";
  if (body.length > 0)
    attempt.response = storable(
      decodeByContentType(body.subarray(0, SEARCHED_BYTES), contentType),
      target,
      KEPT_CHARACTERS,
    );
  if (status < 300) {
    if (!wantResponse) return { kind: "delivered", attempt };
    if (!answer.truncated) return { kind: "delivered", attempt, response: { contentType, body } };
    attempt.cause = "reply";
    attempt.detail =
      "The response cannot be a reply: it was cut off, could not be decompressed, or is larger than 4 MiB.";
  } else if (status < 400) {
    attempt.detail = "Redirects are not followed. Set the endpoint's URL to the final address.";
  }
  attempt.responseHeaders = storableHeaders(headers, target);
  const retryAfterMs = parseRetryAfter(first(headers["retry-after"]), attempt.at + attempt.ms);
  return { kind: "failed", attempt, retryAfterMs };
}

/** Makes one signed call, whatever the endpoint's state. */
export async function callEndpoint(
  host: CallHost,
  endpoint: Endpoint,
  call: Pick<WebhookCall, "webhookId" | "path" | "headers" | "body" | "wantResponse">,
): Promise<CallResult> {
  if (endpoint.settings.listen) return holdForListener(host, endpoint, call);
  const { clock, vault } = host;
  const { method = "POST" } = endpoint.settings;
  const target = targetOf(vault, endpoint);
  const url = call.path ? urlWithPath(target.url, call.path) : target.url;
  const at = clock.now();
  const request = {
    url,
    method,
    headers: signedHeaders(target, call, at),
    body: call.body,
    owner: isCustomers(endpoint) ? ("customer" as const) : host.catalogs.cached(endpoint.tenantId).tenant,
    timeoutMs: endpoint.settings.timeoutSeconds * 1000,
    maxResponseBytes: call.wantResponse ? MAX_REPLY_BYTES : DRAINED_BYTES,
  };
  const result = await sendRequest(host, endpoint, target, request);
  const attempt: Attempt = { at, ms: clock.now() - at, url: call.path ? url.origin + url.pathname : target.shownUrl };
  host.latencies.webhook[result.kind === "response" && result.status < 300 ? "delivered" : "failed"].observe(
    attempt.ms,
  );
  if (method !== "POST") attempt.method = method;
  if (result.detail) attempt.detail = result.detail;
  if (result.kind === "response") return judge(result, attempt, target, call.wantResponse);
  return { kind: "failed", attempt: { ...attempt, cause: result.cause } };
}

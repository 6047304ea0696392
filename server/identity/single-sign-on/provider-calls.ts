import * as oauth from "oauth4webapi";
import { Refusal } from "../../platform/errors.ts";
import { isProviderUrl } from "../../platform/issuer-url.ts";
import { basicCredentials } from "../../platform/outbound/basic-credentials.ts";
import type { Provider, SignOnHost } from "./provider.ts";

const TIMEOUT_MS = 10_000;
const MAX_ANSWER_BYTES = 256 * 1024;

type Fetch = (
  url: string,
  init: { method: string; headers: Record<string, string>; body?: URLSearchParams },
) => Promise<Response>;

export interface CallOptions {
  [oauth.customFetch]: Fetch;
  [oauth.allowInsecureRequests]: true;
}

export function providerFault(message: string): Refusal {
  return new Refusal("conflict", message);
}

/** Has oauth4webapi make its calls through the outbound client, and so behind the address guard and the proxy. */
export function callOptions({ outbound }: SignOnHost, { owner }: Provider): CallOptions {
  const guardedFetch: Fetch = async (url, { method, headers, body }) => {
    const { origin, pathname } = new URL(url);
    const failed = (what: string): Refusal => providerFault(`The provider at ${origin}${pathname} ${what}`);
    if (!isProviderUrl(url)) throw failed("does not use HTTPS.");
    const result = await outbound.request({
      ...{ url, method, owner, body: body?.toString() },
      headers: { ...headers, "user-agent": "Signalbox" },
      timeoutMs: TIMEOUT_MS,
      maxResponseBytes: MAX_ANSWER_BYTES,
    });
    if (result.kind === "failed") throw failed(`gave no answer. ${result.detail}`);
    const { status, truncated } = result;
    // OAuth2 gives its own refusals as 400 or 401, with the cause in the body.
    const isRefusal = method === "POST" && (status === 400 || status === 401);
    if (status >= 300 && status < 400) throw failed(`answered ${status}, and redirects are not followed.`);
    if (status !== 200 && !isRefusal) throw failed(`answered ${status}.`);
    if (truncated) throw failed("gave an answer that was cut off, or is larger than 256 KiB.");
    const [type = "text/plain"] = /^application\/(?:json|jwt)/i.exec(String(result.headers["content-type"])) ?? [];
    return new Response(new Uint8Array(result.body), { status, headers: { "content-type": type } });
  };
  // The library knows no exception for loopback, so HTTPS is required above instead.
  return { [oauth.customFetch]: guardedFetch, [oauth.allowInsecureRequests]: true };
}

/** Basic is the standard's default, and is used unless the provider leaves it out of its list. */
export function clientAuthentication(server: oauth.AuthorizationServer, provider: Provider): oauth.ClientAuth {
  const methods = server.token_endpoint_auth_methods_supported;
  if (Array.isArray(methods) && !methods.includes("client_secret_basic"))
    return oauth.ClientSecretPost(provider.clientSecret);
  return (_server, _client, _body, headers) =>
    headers.set("authorization", `Basic ${basicCredentials(provider.clientId, provider.clientSecret)}`);
}

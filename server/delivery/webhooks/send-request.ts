import type { Endpoint } from "../../catalog/webhook-of.ts";
import type { OutboundResult } from "../../platform/outbound/exchange.ts";
import type { OutboundClient, OutboundRequest } from "../../platform/outbound/outbound-client.ts";
import type { Platform } from "../../platform/platform.ts";
import { AccessTokens } from "../oauth2/access-tokens.ts";
import { callWithToken } from "../oauth2/call-with-token.ts";
import { requestToken, type TokenClient } from "../oauth2/request-token.ts";
import { answerInInbox } from "./answer-in-inbox.ts";
import { storable } from "./blank-secrets.ts";
import type { Exchanged } from "./outcome.ts";
import type { Target } from "./target.ts";

type Host = Platform & { outbound: OutboundClient };
type SignedRequest = OutboundRequest & { url: URL; headers: string[]; body: Buffer };

const KEPT_OF_TOKEN_ERROR = 300;

function tokensOf(host: Host, target: Target, { timeoutMs, owner }: SignedRequest): AccessTokens | undefined {
  const { oauth2, tls } = target;
  if (!oauth2 || oauth2.tokens) return oauth2?.tokens;
  const client: TokenClient = {
    ...oauth2,
    send(asked) {
      const request = { ...asked, timeoutMs, owner };
      return tls ? tls.requestTrustingPublic(host.outbound, request) : host.outbound.request(request);
    },
    storable: (text) => storable(text, target, KEPT_OF_TOKEN_ERROR).replace(/\s+/g, " "),
  };
  oauth2.tokens = new AccessTokens(host, () => requestToken(client));
  return oauth2.tokens;
}

function sendOnce(host: Host, endpoint: Endpoint, target: Target, request: SignedRequest): Promise<OutboundResult> {
  if (target.inbox) return answerInInbox(host, endpoint, request);
  return target.tls ? target.tls.request(host.outbound, request) : host.outbound.request(request);
}

/** Sends a signed request with the endpoint's certificates and access token, if it has any. */
export function sendRequest(
  host: Host,
  endpoint: Endpoint,
  target: Target,
  request: SignedRequest,
): Promise<Exchanged> {
  const expiry = target.tls?.expiry(host.clock.now());
  if (expiry) return Promise.resolve({ kind: "failed", cause: "certificate", detail: expiry });
  const tokens = tokensOf(host, target, request);
  if (!tokens) return sendOnce(host, endpoint, target, request);
  return callWithToken(tokens, (authorization) =>
    sendOnce(host, endpoint, target, { ...request, headers: [...request.headers, "authorization", authorization] }),
  );
}

import * as oauth from "oauth4webapi";
import { Refusal } from "../../platform/errors.ts";
import { digestOf } from "../../platform/secrets.ts";
import { type Description, discover } from "./discover.ts";
import { explainFailure } from "./explain-failure.ts";
import type { Provider, SignOnHost } from "./provider.ts";
import { callOptions, clientAuthentication } from "./provider-calls.ts";

/** What a provider says of the person. Only `sub` has been checked. */
export type Claims = Record<string, unknown> & { sub: string };

/**
 * The state, the nonce and the PKCE verifier are all derived from the secret in the browser's cookie, so only that
 * browser can finish the sign-in.
 */
export function proofsOf(secret: string): { state: string; nonce: string; verifier: string } {
  return {
    state: digestOf(`state ${secret}`),
    nonce: digestOf(`nonce ${secret}`),
    verifier: digestOf(`verifier ${secret}`),
  };
}

/** Where to send the browser. */
export async function authorizationUrl(host: SignOnHost, provider: Provider, secret: string): Promise<string> {
  const url = new URL((await discover(host, provider)).authorization_endpoint);
  const { state, nonce, verifier } = proofsOf(secret);
  const parameters = {
    ...{ response_type: "code", scope: "openid email", state, nonce },
    client_id: provider.clientId,
    redirect_uri: provider.redirectUri,
    code_challenge: await oauth.calculatePKCECodeChallenge(verifier),
    code_challenge_method: "S256",
  };
  for (const [name, value] of Object.entries(parameters)) url.searchParams.set(name, value);
  return url.href;
}

async function redeem(
  host: SignOnHost,
  provider: Provider,
  server: Description,
  secret: string,
  answer: URLSearchParams,
): Promise<Claims> {
  const client = { client_id: provider.clientId };
  const options = callOptions(host, provider);
  const { state, nonce, verifier } = proofsOf(secret);
  const response = await oauth.authorizationCodeGrantRequest(
    server,
    client,
    clientAuthentication(server, provider),
    oauth.validateAuthResponse(server, client, answer, state),
    provider.redirectUri,
    verifier,
    options,
  );
  const tokens = await oauth.processAuthorizationCodeResponse(server, client, response, { expectedNonce: nonce });
  await oauth.validateApplicationLevelSignature(server, response, options);
  // With a nonce to expect, the library has refused an answer that has no ID token.
  const claims = oauth.getValidatedIdTokenClaims(tokens) as oauth.IDToken;
  const saysEnough = claims.email && (provider.trustEmail || (claims.email_verified ?? claims.xms_edov) !== undefined);
  if (saysEnough || !server.userinfo_endpoint) return claims;
  const info = await oauth.userInfoRequest(server, client, tokens.access_token, options);
  const more = await oauth.processUserInfoResponse(server, client, claims.sub, info);
  // The two answers are merged only if they name the same address, so that one's `email_verified` cannot vouch for the
  // other's address.
  if (!more.email) return claims;
  return claims.email === more.email ? { ...claims, ...more } : more;
}

/** Exchanges the code in the provider's answer, and checks the ID token's signature, issuer, audience, expiry and nonce. */
export async function claimsOf(
  host: SignOnHost,
  provider: Provider,
  secret: string,
  answer: URLSearchParams,
): Promise<Claims> {
  const server = await discover(host, provider);
  return redeem(host, provider, server, secret, answer).catch((error: unknown) => {
    throw explainFailure(provider, error);
  });
}

/** Refuses settings that cannot work. Asked for a code that does not exist, most providers first check the client. */
export async function checkProvider(host: SignOnHost, provider: Provider): Promise<void> {
  const server = await discover(host, provider).catch((error: unknown) => {
    throw error instanceof Refusal ? new Refusal("invalid_request", error.message, { field: "issuer" }) : error;
  });
  const answer = new URLSearchParams({ code: "check", state: proofsOf("check").state, iss: server.issuer });
  await redeem(host, provider, server, "check", answer).catch((error: unknown) => {
    const { message, details } = explainFailure(provider, error);
    if (details.field === "clientSecret") throw new Refusal("invalid_request", message, details);
  });
}

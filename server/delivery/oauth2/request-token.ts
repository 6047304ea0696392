import * as oauth from "oauth4webapi";
import { z } from "zod";
import type { OAuth2Auth } from "../../catalog/settings/endpoint.ts";
import { basicCredentials } from "../../platform/outbound/basic-credentials.ts";
import type { OutboundResponse, OutboundResult } from "../../platform/outbound/exchange.ts";
import type { OutboundRequest } from "../../platform/outbound/outbound-client.ts";

export interface TokenClient {
  auth: OAuth2Auth;
  secret: string;
  /**
   * Makes the request as the endpoint's own calls are made: behind its guard, with its certificates and its timeout.
   */
  send(request: Omit<OutboundRequest, "timeoutMs" | "owner">): Promise<OutboundResult>;
  /** Makes text from the token server safe to store and to show. */
  storable(text: string): string;
}

export type TokenAnswer =
  | { kind: "token"; value: string; lifetimeSeconds: number | undefined }
  | { kind: "failed"; cause: "token"; detail: string };

const MAX_ANSWER_BYTES = 64 * 1024;
const FITS_HEADER = /^[\x21-\x7e]{1,16384}$/;
/** The library would refuse a good token for a field that is not used here, such as a scope that is a list. */
const UsedFields = z.object({
  access_token: z.unknown().optional(),
  token_type: z.string().catch("Bearer"),
  expires_in: z.coerce.number().positive().optional().catch(undefined),
});
const ErrorBody = z.object({ error: z.string(), error_description: z.string().optional().catch(undefined) });

function clientAuthentication({ auth, secret }: TokenClient): oauth.ClientAuth {
  if (auth.clientAuthentication === "body") return oauth.ClientSecretPost(secret);
  return (_server, _client, _body, headers) =>
    headers.set("authorization", `Basic ${basicCredentials(auth.clientId, secret)}`);
}

/** Only OAuth2's own error fields are quoted, since anything else in an answer could be a token. */
function describeRefusal({ status, body }: OutboundResponse, client: TokenClient): string {
  if (status >= 300 && status < 400) return `answered ${status}, and redirects are not followed.`;
  try {
    const { error, error_description: description } = ErrorBody.parse(JSON.parse(body.toString()));
    return `answered ${status} (${client.storable(description ? `${error}: ${description}` : error)}).`;
  } catch {
    return `answered ${status}.`;
  }
}

/** One client credentials grant (RFC 6749, section 4.4). */
export async function requestToken(client: TokenClient): Promise<TokenAnswer> {
  const { tokenUrl, clientId, scope, audience, resource } = client.auth;
  const { origin, pathname } = new URL(tokenUrl);
  const failed = (what: string): TokenAnswer => {
    return { kind: "failed", cause: "token", detail: `The token server at ${origin}${pathname} ${what}` };
  };
  const server = { issuer: origin, token_endpoint: tokenUrl };
  const self = { client_id: clientId };
  const parameters = Object.entries({ scope, audience, resource }).filter(([, value]) => value);
  let failure: string | undefined;

  async function fetchGuarded(url: string, init: oauth.CustomFetchOptions<"POST", URLSearchParams>): Promise<Response> {
    const [headers, body] = [{ ...init.headers, "user-agent": "Signalbox" }, init.body.toString()];
    const result = await client.send({ url, method: init.method, headers, body, maxResponseBytes: MAX_ANSWER_BYTES });
    if (result.kind === "failed")
      failure = result.cause === "timeout" ? "did not answer in time." : `gave no answer. ${result.detail}`;
    else if (result.status >= 300) failure = describeRefusal(result, client);
    else if (result.truncated) failure = "gave an answer that was cut off, or is larger than 64 KiB.";
    else return new Response(new Uint8Array(result.body));
    throw new Error(failure);
  }

  try {
    const options = { [oauth.customFetch]: fetchGuarded, [oauth.allowInsecureRequests]: true };
    const how = clientAuthentication(client);
    const response = await oauth.clientCredentialsGrantRequest(server, self, how, parameters, options);
    const answer = Response.json(UsedFields.parse(await response.json()));
    const token = await oauth.processClientCredentialsResponse(server, self, answer);
    if (token.token_type !== "bearer") return failed("gave a token that is not of the type Bearer.");
    if (!FITS_HEADER.test(token.access_token)) return failed("gave a token that cannot be sent in a header.");
    return { kind: "token", value: token.access_token, lifetimeSeconds: token.expires_in };
  } catch (error) {
    if (failure) return failed(failure);
    if (error instanceof SyntaxError || error instanceof z.ZodError)
      return failed("did not answer with a JSON object. Check the token URL.");
    // The library's messages name the field at fault, and quote no value.
    return failed(`gave no usable token: ${(error as Error).message.replace('"response" body ', "")}.`);
  }
}

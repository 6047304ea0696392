import type { OutboundResponse, OutboundResult } from "../../platform/outbound/exchange.ts";
import { blankSecrets } from "../webhooks/blank-secrets.ts";
import type { Exchanged } from "../webhooks/outcome.ts";
import { possibleKeys, spellingsOf } from "../webhooks/spellings.ts";
import type { AccessToken, AccessTokens } from "./access-tokens.ts";

/**
 * Blanks any token that the answer repeats, also in an answer that becomes a reply. Tokens are not stored, so this
 * cannot be done later.
 */
function withoutTokens(response: OutboundResponse, sent: AccessToken[]): OutboundResponse {
  const secrets = { confidential: spellingsOf(sent.flatMap(({ value }) => possibleKeys(value))) };
  const blank = (text: string): string => blankSecrets(text, secrets);
  const { body } = response;
  const echoed = secrets.confidential.some((spelling) => body.includes(spelling));
  const headers = Object.entries(response.headers).map(([name, value = ""]) => [
    name,
    Array.isArray(value) ? value.map(blank) : blank(value),
  ]);
  return {
    ...response,
    headers: Object.fromEntries(headers),
    body: echoed ? Buffer.from(blank(body.toString("latin1")), "latin1") : body,
  };
}

/** Makes a call with the access token. After a 401 it makes it once more, with a new one. */
export async function callWithToken(
  tokens: AccessTokens,
  send: (authorization: string) => Promise<OutboundResult>,
): Promise<Exchanged> {
  const sent: AccessToken[] = [];
  for (;;) {
    const isRepeat = sent.length > 0;
    const token = await tokens.get();
    if (token.kind === "failed")
      return isRepeat ? { ...token, detail: `${token.detail} The endpoint had refused the last token.` } : token;
    sent.push(token);
    const result = await send(`Bearer ${token.value}`);
    if (result.kind === "failed") return result;
    if (result.status !== 401) tokens.accepted(token);
    else if (!isRepeat && tokens.refused(token)) continue;
    const detail = isRepeat ? `The endpoint answered 401, and then ${result.status} with a new token.` : undefined;
    return { ...withoutTokens(result, sent), detail };
  }
}

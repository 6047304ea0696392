import { isDeepStrictEqual } from "node:util";
import { z } from "zod";
import type { Draft } from "../../catalog/draft.ts";
import { Name, text } from "../../catalog/names.ts";
import { EndpointAuth, EndpointSettings, HeaderValue } from "../../catalog/settings/endpoint.ts";
import { Refusal } from "../../platform/errors.ts";
import { type EndpointSecrets, openSecrets } from "../webhooks/endpoint-secrets.ts";
import { hideValues, valuesToStore } from "./header-values.ts";
import { newSigningSecret, SigningSecret } from "./signing-secret.ts";

const [none, basic, bearer, header] = EndpointAuth.options;

/** The password, token or value may be left out to keep the one that the endpoint has, while its origin stays. */
const AuthInput = z.discriminatedUnion("type", [
  none,
  basic.extend({ password: text(1024).optional() }),
  bearer.extend({ token: HeaderValue.min(1).optional() }),
  header.extend({ value: HeaderValue.min(1).optional() }),
]);

export const EndpointInput = EndpointSettings.extend({
  name: Name,
  auth: AuthInput.default({ type: "none" }),
  /** Generated if a new endpoint has none. A different one replaces the old at once; rotate for an overlap. */
  secret: SigningSecret.optional(),
});
export type EndpointInput = z.infer<typeof EndpointInput>;

const CREDENTIAL_FIELDS = { basic: "password", bearer: "token", header: "value" };

function splitAuth(input: EndpointInput["auth"]): [shown: EndpointSettings["auth"], credential?: string] {
  switch (input.type) {
    case "none":
      return [input];
    case "basic":
      return [{ type: "basic", username: input.username }, input.password];
    case "bearer":
      return [{ type: "bearer" }, input.token];
    case "header":
      return [{ type: "header", name: input.name }, input.value];
  }
}

/** A credential cannot be read back, so whoever edits the URL must not be able to have it sent to a server of their own. */
function refuseOtherOrigin(storedUrl: string, url: string, credentialField: string): void {
  const { origin } = new URL(storedUrl);
  if (new URL(url).origin === origin) return;
  const advice = `Give ${credentialField} again with the new URL, or set auth to none.`;
  throw new Refusal("invalid_request", `url: the stored credential is sent only to ${origin}. ${advice}`, {
    field: "url",
  });
}

/** Creates or replaces. Returns the signing secret of an endpoint that is new. */
export function defineEndpoint(draft: Draft, input: EndpointInput): { secret?: string } {
  draft.scope.require("manage");
  const { name, secret: givenSecret, ...settings } = input;
  const before = draft.find("endpoint", name);
  const kept = before && openSecrets(draft.vault, before);
  const [auth, givenCredential] = splitAuth(input.auth);
  const credential = givenCredential ?? (before?.settings.auth.type === auth.type ? kept?.credential : undefined);
  if (auth.type !== "none" && givenCredential === undefined) {
    const field = `auth.${CREDENTIAL_FIELDS[auth.type]}`;
    if (!before || credential === undefined)
      throw new Refusal("invalid_request", `${field}: is needed for ${auth.type} authentication`, { field });
    refuseOtherOrigin(before.settings.url, settings.url, field);
  }
  const secret = givenSecret ?? kept?.secret ?? newSigningSecret();
  const headers = valuesToStore(settings.headers, kept?.headers);
  const retiring = kept?.secret === secret ? kept.retiring : [];
  const secrets: EndpointSecrets = { secret, retiring, credential, headers };
  // Sealing gives new bytes each time, which would count as a change.
  const unchanged =
    kept?.secret === secret && kept.credential === credential && isDeepStrictEqual(kept.headers ?? {}, headers);
  const shown = { ...settings, auth, headers: hideValues(headers) };
  draft.put("endpoint", { name }, shown, unchanged ? undefined : draft.vault.seal(secrets));
  return before ? {} : { secret };
}

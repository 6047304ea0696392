import { isDeepStrictEqual } from "node:util";
import { z } from "zod";
import type { Draft } from "../../catalog/draft.ts";
import type { Entry } from "../../catalog/kinds.ts";
import { Name, text } from "../../catalog/names.ts";
import { EndpointAuth, EndpointSettings, HeaderValue } from "../../catalog/settings/endpoint.ts";
import { Refusal } from "../../platform/errors.ts";
import type { Vault } from "../../platform/secrets.ts";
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
function refuseOtherOrigin(storedUrl: string, url: string, field: string, credentialField: string): void {
  const { origin } = new URL(storedUrl);
  if (new URL(url).origin === origin) return;
  const advice = `Give ${credentialField} again with the new URL, or set auth to none.`;
  throw new Refusal("invalid_request", `${field}: the stored credential is sent only to ${origin}. ${advice}`, {
    field,
  });
}

interface Sealed {
  /** The settings that go with the secrets, without them. */
  shown: Pick<EndpointSettings, "auth" | "headers">;
  /** Undefined if the secrets are as they were. */
  sealed: string | undefined;
  secret: string;
}

/** Parts a webhook's input into what is shown and what is encrypted. `path` leads the names of its fields in errors. */
export function sealSecrets(
  vault: Vault,
  input: Pick<EndpointInput, "url" | "auth" | "headers" | "secret">,
  before: Entry<"endpoint"> | undefined,
  path = "",
): Sealed {
  const kept = before && openSecrets(vault, before);
  const [auth, givenCredential] = splitAuth(input.auth);
  const credential = givenCredential ?? (before?.settings.auth.type === auth.type ? kept?.credential : undefined);
  if (auth.type !== "none" && givenCredential === undefined) {
    const field = `${path}auth.${CREDENTIAL_FIELDS[auth.type]}`;
    if (!before || credential === undefined)
      throw new Refusal("invalid_request", `${field}: is needed for ${auth.type} authentication`, { field });
    refuseOtherOrigin(before.settings.url, input.url, `${path}url`, field);
  }
  const secret = input.secret ?? kept?.secret ?? newSigningSecret();
  const headers = valuesToStore(input.headers, kept?.headers, path);
  const retiring = kept?.secret === secret ? kept.retiring : [];
  const secrets: EndpointSecrets = { secret, retiring, credential, headers };
  // Sealing gives new bytes each time, which would count as a change.
  const unchanged =
    kept?.secret === secret && kept.credential === credential && isDeepStrictEqual(kept.headers ?? {}, headers);
  return { shown: { auth, headers: hideValues(headers) }, sealed: unchanged ? undefined : vault.seal(secrets), secret };
}

/** Creates or replaces. Returns the signing secret of an endpoint that is new. */
export function defineEndpoint(draft: Draft, input: EndpointInput): { secret?: string } {
  draft.scope.require("manage");
  const { name, secret: _given, ...settings } = input;
  const before = draft.find("endpoint", name);
  const { shown, sealed, secret } = sealSecrets(draft.vault, input, before);
  draft.put("endpoint", { name }, { ...settings, ...shown }, sealed);
  return before ? {} : { secret };
}

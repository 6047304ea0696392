import { isDeepStrictEqual } from "node:util";
import type { Draft } from "../../catalog/draft.ts";
import type { Entry } from "../../catalog/kinds.ts";
import type { EndpointSettings } from "../../catalog/settings/endpoint.ts";
import { invalidField } from "../../platform/errors.ts";
import { checkAuthority, checkClientCertificate } from "../certificates/check-certificates.ts";
import { type EndpointSecrets, openSecrets } from "../webhooks/endpoint-secrets.ts";
import type { EndpointInput } from "./endpoint-input.ts";
import { hideValues, valuesToStore } from "./header-values.ts";
import { refuseMovedCredential, refuseMovedKey, tokenUrlOf } from "./kept-secrets.ts";
import { newSigningSecret } from "./signing-secret.ts";

type TlsSettings = Pick<EndpointSettings, "clientCertificate" | "certificateAuthority">;
type Input = Pick<EndpointInput, "url" | "auth" | "headers" | "secret" | keyof TlsSettings>;

const CREDENTIAL_FIELDS = { basic: "password", bearer: "token", header: "value", oauth2: "clientSecret" };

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
    case "oauth2": {
      const { clientSecret, ...shown } = input;
      return [shown, clientSecret];
    }
  }
}

function splitTls(
  input: Input,
  stored: EndpointSettings | undefined,
  storedKey: string | undefined,
  now: number,
  path: string,
): [shown: TlsSettings, key?: string] {
  const { clientCertificate: client, certificateAuthority: authority } = input;
  if (!client && !authority) return [{}];
  if (![input.url, tokenUrlOf(input)].some((url) => url && new URL(url).protocol === "https:"))
    throw invalidField(`${path}url`, "must be https for a client certificate or a certificate authority to be used.");
  const shown: TlsSettings = {};
  if (authority) {
    const field = `${path}certificateAuthority`;
    shown.certificateAuthority = checkAuthority(authority, stored?.certificateAuthority, now, field);
  }
  if (!client) return [shown];
  const pair = { ...stored?.clientCertificate, key: storedKey };
  const { certificate, key, keyKept } = checkClientCertificate(client, pair, now, `${path}clientCertificate`);
  if (stored && keyKept) refuseMovedKey(stored, input, path);
  return [{ ...shown, clientCertificate: { certificate } }, key];
}

interface Sealed<Given> {
  /** The input without its secrets. */
  settings: Omit<Given, Exclude<keyof Input, "url">> & Pick<EndpointSettings, "auth" | "headers"> & TlsSettings;
  /** Undefined if the secrets are as they were. */
  sealed: string | undefined;
  secret: string;
}

/**
 * Splits a webhook's input into what is shown and what is encrypted. `path` is put before the names of its fields in
 * errors.
 */
export function sealSecrets<Given extends Input>(
  { vault, now }: Draft,
  input: Given,
  before: Entry<"endpoint"> | undefined,
  path = "",
): Sealed<Given> {
  const kept = before && openSecrets(vault, before);
  const [auth, givenCredential] = splitAuth(input.auth);
  const [tls, key] = splitTls(input, before?.settings, kept?.key, now, path);
  const credential = givenCredential ?? (before?.settings.auth.type === auth.type ? kept?.credential : undefined);
  if (auth.type !== "none" && givenCredential === undefined) {
    const field = `${path}auth.${CREDENTIAL_FIELDS[auth.type]}`;
    if (!before || credential === undefined) throw invalidField(field, `is needed for ${auth.type} authentication`);
    refuseMovedCredential(before.settings, { url: input.url, auth, ...tls }, path, field);
  }
  const secret = input.secret ?? kept?.secret ?? newSigningSecret();
  const headers = valuesToStore(input.headers, kept?.headers, path);
  const retiring = kept?.secret === secret ? kept.retiring : [];
  const secrets: EndpointSecrets = { secret, retiring, credential, headers, key };
  // Sealing gives new bytes each time, which would count as a change.
  const unchanged =
    kept &&
    isDeepStrictEqual([kept.secret, kept.credential, kept.headers ?? {}, kept.key], [secret, credential, headers, key]);
  const { secret: _secret, clientCertificate: _client, certificateAuthority: _authority, ...rest } = input;
  const settings = { ...rest, auth, headers: hideValues(headers), ...tls } as Sealed<Given>["settings"];
  return { settings, sealed: unchanged ? undefined : vault.seal(secrets), secret };
}

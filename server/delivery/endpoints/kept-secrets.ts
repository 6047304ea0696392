import type { EndpointSettings } from "../../catalog/settings/endpoint.ts";
import { invalidField } from "../../platform/errors.ts";
import { splitStored } from "../certificates/describe-certificates.ts";

/**
 * A credential or a key cannot be read back. So whoever edits an endpoint without giving it again must not be able to
 * have it, or a token that it buys, sent to a server of their own, nor have the key vouch for calls to another host.
 */

type Destination = Pick<EndpointSettings, "url" | "auth" | "certificateAuthority">;

const originOf = (url: string): string => new URL(url).origin;

export function tokenUrlOf({ auth }: Pick<EndpointSettings, "auth">): string | undefined {
  return auth.type === "oauth2" ? auth.tokenUrl : undefined;
}

/** `field` is the credential's, which was left out. */
export function refuseMovedCredential(stored: Destination, wanted: Destination, path: string, field: string): void {
  const [origin, tokenUrl] = [originOf(stored.url), tokenUrlOf(stored)];
  const advice = (what: string): string => `Give ${field} again with the new ${what}, or set auth to none.`;
  if (originOf(wanted.url) !== origin) {
    const what = tokenUrl ? "tokens from the stored client secret are" : "the stored credential is";
    throw invalidField(`${path}url`, `${what} sent only to ${origin}. ${advice("URL")}`);
  }
  // The whole URL, since one host can serve many organisations' token servers.
  if (tokenUrlOf(wanted) !== tokenUrl)
    throw invalidField(
      `${path}auth.tokenUrl`,
      `the stored client secret is sent only to ${tokenUrl}. ${advice("URL")}`,
    );
  const trusted = splitStored(stored.certificateAuthority);
  if (splitStored(wanted.certificateAuthority).some((authority) => !trusted.includes(authority))) {
    const fault = "a new authority could vouch for another server, which would get the stored credential";
    throw invalidField(`${path}certificateAuthority`, `${fault}. ${advice("authority")}`);
  }
}

export function refuseMovedKey(stored: Destination, wanted: Destination, path: string): void {
  for (const [field, from, to] of [
    ["url", stored.url, wanted.url],
    ["auth.tokenUrl", tokenUrlOf(stored), tokenUrlOf(wanted)],
  ]) {
    if (!to || [stored.url, from ?? stored.url].map(originOf).includes(originOf(to))) continue;
    const advice = `Give ${path}clientCertificate.key again with the new URL, or remove the client certificate.`;
    throw invalidField(`${path}${field}`, `the stored key was not given for ${originOf(to)}. ${advice}`);
  }
}

import * as oauth from "oauth4webapi";
import { z } from "zod";
import { isProviderUrl } from "../../platform/issuer-url.ts";
import { quote } from "./explain-failure.ts";
import type { Provider, SignOnHost } from "./provider.ts";
import { callOptions, providerFault } from "./provider-calls.ts";

export type Description = oauth.AuthorizationServer & { authorization_endpoint: string };

/**
 * The URLs that are checked. The browser is sent to `authorization_endpoint`, so that must never be a `javascript:`
 * URL.
 */
const ENDPOINTS = ["authorization_endpoint", "token_endpoint", "jwks_uri"] as const;

const withoutFinalSlash = (url: string): string => url.replace(/\/$/, "");

/** Reads the provider's description of itself. Sign-ins are rare enough to do that each time, so none is ever stale. */
export async function discover(host: SignOnHost, provider: Provider): Promise<Description> {
  const response = await oauth.discoveryRequest(new URL(provider.issuer), callOptions(host, provider));
  const { data } = z.looseObject({ issuer: z.string() }).safeParse(await response.json().catch(() => undefined));
  if (!data) throw providerFault(`${provider.issuer} does not describe an OpenID Connect provider. Check the issuer.`);
  if (withoutFinalSlash(data.issuer) !== withoutFinalSlash(provider.issuer)) {
    const given = quote(provider, data.issuer);
    throw providerFault(
      `The provider names its issuer as ${given}, and not as ${provider.issuer}. They must be equal.`,
    );
  }
  const unfit = ENDPOINTS.find((name) => typeof data[name] !== "string" || !isProviderUrl(data[name]));
  if (unfit) throw providerFault(`The provider's description has no https:// URL for ${unfit}.`);
  return data as Description;
}

import * as oauth from "oauth4webapi";
import { Refusal } from "../../platform/errors.ts";
import { basicCredentials } from "../../platform/outbound/basic-credentials.ts";
import { HIDDEN } from "../../platform/secrets.ts";
import type { Provider } from "./provider.ts";
import { providerFault } from "./provider-calls.ts";

/** A provider's own words, short, and without the client secret in case it echoes that. */
export function quote({ clientId, clientSecret }: Provider, words: unknown): string {
  const spellings = [
    basicCredentials(clientId, clientSecret),
    new URLSearchParams({ s: clientSecret }).toString().slice(2),
    encodeURIComponent(clientSecret),
    clientSecret,
  ];
  const text = typeof words === "string" ? words : (JSON.stringify(words) ?? "");
  const blanked = spellings.reduce((rest, spelling) => rest.replaceAll(spelling, HIDDEN), text);
  return `"${blanked.replace(/[^ -~]+/g, " ").slice(0, 200)}"`;
}

interface Comparison {
  claim?: string;
  claims?: Record<string, unknown>;
}

function wrongClaim(provider: Provider, { claim = "", claims = {} }: Comparison): string | undefined {
  const given = quote(provider, claims[claim]);
  const clocks = "Check the clocks of the provider and of Signalbox.";
  return {
    iss: `The ID token is from the issuer ${given}, and not from ${provider.issuer}.`,
    aud: `The ID token is for the client ${given}, and not for ${provider.clientId}.`,
    exp: `The ID token has expired. ${clocks}`,
    nbf: `The ID token is not valid yet. ${clocks}`,
    nonce: "The ID token belongs to another sign-in: its nonce is wrong.",
  }[claim];
}

/** Turns what oauth4webapi throws at a provider's answer into a refusal that names the cause. */
export function explainFailure(provider: Provider, error: unknown): Refusal {
  if (error instanceof Refusal) return error;
  if (error instanceof oauth.AuthorizationResponseError || error instanceof oauth.ResponseBodyError) {
    const words = quote(provider, [error.error, error.error_description].filter(Boolean).join(": "));
    return error.error === "invalid_client"
      ? new Refusal("conflict", `The provider does not accept the client ID and secret: ${words}.`, {
          field: "clientSecret",
        })
      : providerFault(`The provider refused the sign-in: ${words}.`);
  }
  const { message, cause } = error as Error;
  // The library's messages name the field at fault, and quote no value.
  const general = `The provider's answer cannot be used: ${quote(provider, message).slice(1, -1)}.`;
  return providerFault(wrongClaim(provider, Object(cause)) ?? general);
}

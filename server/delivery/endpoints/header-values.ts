import type { Entry } from "../../catalog/kinds.ts";
import type { EndpointSettings } from "../../catalog/settings/endpoint.ts";
import type { Caller } from "../../engine/caller.ts";
import { invalidField } from "../../platform/errors.ts";
import { HIDDEN } from "../../platform/secrets.ts";
import { openSecrets } from "../webhooks/endpoint-secrets.ts";
import { callsOf } from "./follow-mending.ts";

type Headers = EndpointSettings["headers"];

/** The names alone, which is all that an endpoint's settings hold. The values are among its sealed secrets. */
export function hideValues(headers: Headers): Headers {
  return Object.fromEntries(Object.keys(headers).map((name) => [name, HIDDEN]));
}

/** The values to store. One that is given as it is shown when hidden stays as it was, so settings can be sent back. */
export function valuesToStore(given: Headers, stored: Headers = {}, path = ""): Headers {
  const toStore = ([name, value]: [string, string]): [string, string] => {
    if (value !== HIDDEN) return [name, value];
    if (Object.hasOwn(stored, name)) return [name, stored[name] as string];
    const field = `${path}headers.${name}`;
    throw invalidField(field, `${HIDDEN} keeps a stored value, and this header has none. Give its value.`);
  };
  return Object.fromEntries(Object.entries(given).map(toStore));
}

/** Any object as the caller may see it: a webhook has its header values for those who may reveal its secret. */
export function withHeaderValues<E extends Entry>({ services, scope }: Caller, entry: E): E {
  const endpoint = callsOf(entry);
  // An export asks for every endpoint, and most have nothing to decrypt.
  if (!endpoint || !scope.allows("manage") || Object.keys(endpoint.settings.headers).length === 0) return entry;
  const headers = openSecrets(services.vault, endpoint).headers ?? {};
  const { settings } = entry;
  const shown = "webhook" in settings ? { webhook: { ...settings.webhook, headers } } : { headers };
  return { ...entry, settings: { ...settings, ...shown } };
}

import type { Inputs, Outputs } from "../api/trpc.ts";
import type { FieldGroup } from "../changes/merge-edits.ts";
import { readDelays, writeDelays } from "./retry-delays.ts";

export type Endpoint = Outputs["endpoints"]["get"];
type Input = Inputs["endpoints"]["put"];
type OwnSettings = "name" | "description" | "listen";

/** The fields that an endpoint and a subscription's webhook both have. */
export interface WebhookValues extends Pick<Endpoint, "url" | "rateLimit" | "concurrencyLimit" | "paused"> {
  headers: [string, string][];
  authType: Endpoint["auth"]["type"];
  username: string;
  headerName: string;
  /** The password, token or header value. Blank keeps the one that is stored. */
  credential: string;
  timeoutSeconds: number | null;
  retry: string;
}

export type EndpointValues = WebhookValues & Pick<Endpoint, OwnSettings>;

// A credential that was typed for one URL must not go, unasked, to another that somebody else has given.
export const credentialGroups: FieldGroup<WebhookValues>[] = [
  ["authType", "username", "headerName", "credential"],
  ["url", "credential"],
];

const authSettings: Record<string, string> = {
  authType: "auth.type",
  username: "auth.username",
  headerName: "auth.name",
  credential: "auth.credential",
};

export function webhookSettingOf(field: string): string {
  return authSettings[field] ?? field;
}

export function webhookValuesOf(webhook: Partial<Endpoint>): WebhookValues {
  const { url = "", headers = {}, auth, retry, paused = false } = webhook;
  const { timeoutSeconds = null, rateLimit = null, concurrencyLimit = null } = webhook;
  return {
    ...{ url, timeoutSeconds, rateLimit, concurrencyLimit, paused },
    headers: Object.entries(headers),
    authType: auth?.type ?? "none",
    username: auth?.type === "basic" ? auth.username : "",
    headerName: auth?.type === "header" ? auth.name : "",
    credential: "",
    retry: retry ? writeDelays(retry.delaysSeconds) : "",
  };
}

export function valuesOf(endpoint?: Endpoint): EndpointValues {
  const { name = "", description = "", listen = false } = endpoint ?? {};
  return { name, description, listen, ...webhookValuesOf(endpoint ?? {}) };
}

export function webhookInputOf(values: WebhookValues): Omit<Input, OwnSettings> {
  const { authType, username, headerName, credential, rateLimit, concurrencyLimit, paused } = values;
  const given = credential || undefined;
  const auths: Record<typeof authType, Input["auth"]> = {
    none: { type: "none" },
    basic: { type: "basic", username, password: given },
    bearer: { type: "bearer", token: given },
    header: { type: "header", name: headerName, value: given },
  };
  return {
    ...{ rateLimit, concurrencyLimit, paused },
    url: values.url.trim(),
    auth: auths[authType],
    headers: Object.fromEntries(values.headers),
    timeoutSeconds: values.timeoutSeconds ?? undefined,
    retry: readDelays(values.retry),
  };
}

export function inputOf({ name, description, listen, ...webhook }: EndpointValues): Input {
  return { name, description, listen, ...webhookInputOf(webhook) };
}

import type { Inputs, Outputs } from "../api/trpc.ts";
import type { FieldGroup } from "../changes/merge-edits.ts";
import type { FormState } from "../ui/use-form.ts";
import { readDelays, writeDelays } from "./retry-delays.ts";

export type Endpoint = Outputs["endpoints"]["get"];
type Input = Inputs["endpoints"]["put"];
type OwnSettings = "name" | "description" | "listen";
type OAuth2Values = Omit<Extract<Endpoint["auth"], { type: "oauth2" }>, "type">;

/** The fields that an endpoint and a subscription's webhook both have. */
export interface WebhookValues
  extends Pick<Endpoint, "url" | "rateLimit" | "concurrencyLimit" | "paused">,
    OAuth2Values {
  method: NonNullable<Endpoint["method"]>;
  headers: [string, string][];
  authType: Endpoint["auth"]["type"];
  username: string;
  headerName: string;
  /** The password, token, header value or client secret. Blank keeps the one that is stored. */
  credential: string;
  certificate: string;
  /** Blank keeps the one that is stored. */
  privateKey: string;
  certificateAuthority: string;
  timeoutSeconds: number | null;
  retry: string;
}

export type EndpointValues = WebhookValues & Pick<Endpoint, OwnSettings>;

export interface WebhookFieldsProps {
  form: Pick<FormState<WebhookValues>, "values" | "bind">;
  /** The prefix of these settings in the API's input: "webhook." for a subscription. */
  prefix?: string;
}

const noOAuth2: OAuth2Values = {
  tokenUrl: "",
  clientId: "",
  scope: "",
  audience: "",
  resource: "",
  clientAuthentication: "basic",
};
const oauth2Fields = Object.keys(noOAuth2) as (keyof OAuth2Values)[];

export const secretFields = ["credential", "privateKey"] as const;

// If somebody else changes the URL while a credential is being typed, that is a conflict: it must not go there unasked.
export const credentialGroups: FieldGroup<WebhookValues>[] = [
  ["authType", "username", "headerName", ...oauth2Fields, "credential"],
  ["url", ...secretFields],
  ["tokenUrl", ...secretFields],
  ["certificateAuthority", "credential"],
  ["certificate", "privateKey"],
];

const settingPaths: Record<string, string> = {
  ...Object.fromEntries(oauth2Fields.map((field) => [field, `auth.${field}`])),
  certificate: "clientCertificate.certificate",
  privateKey: "clientCertificate.key",
  authType: "auth.type",
  username: "auth.username",
  headerName: "auth.name",
  credential: "auth.credential",
};

export function webhookSettingOf(field: string): string {
  return settingPaths[field] ?? field;
}

function oauth2ValuesOf({
  tokenUrl,
  clientId,
  scope,
  audience,
  resource,
  clientAuthentication,
}: OAuth2Values): OAuth2Values {
  return { tokenUrl: tokenUrl.trim(), clientId, scope, audience, resource, clientAuthentication };
}

export function webhookValuesOf(webhook: Partial<Endpoint>): WebhookValues {
  const { url = "", method = "POST", headers = {}, auth, retry, paused = false } = webhook;
  const { timeoutSeconds = null, rateLimit = null, concurrencyLimit = null } = webhook;
  return {
    ...{ url, method, timeoutSeconds, rateLimit, concurrencyLimit, paused },
    headers: Object.entries(headers),
    authType: auth?.type ?? "none",
    username: auth?.type === "basic" ? auth.username : "",
    headerName: auth?.type === "header" ? auth.name : "",
    ...(auth?.type === "oauth2" ? oauth2ValuesOf(auth) : noOAuth2),
    credential: "",
    certificate: webhook.clientCertificate?.certificate ?? "",
    privateKey: "",
    certificateAuthority: webhook.certificateAuthority ?? "",
    retry: retry ? writeDelays(retry.delaysSeconds) : "",
  };
}

export function valuesOf(endpoint?: Endpoint): EndpointValues {
  const { name = "", description = "", listen = false } = endpoint ?? {};
  return { name, description, listen, ...webhookValuesOf(endpoint ?? {}) };
}

export function webhookInputOf(values: WebhookValues): Omit<Input, OwnSettings> {
  const { authType, username, headerName, credential, rateLimit, concurrencyLimit, paused } = values;
  const { method, certificate, privateKey, certificateAuthority } = values;
  const key = privateKey.trim() || undefined;
  const given = credential || undefined;
  const auths: Record<typeof authType, Input["auth"]> = {
    none: { type: "none" },
    basic: { type: "basic", username, password: given },
    bearer: { type: "bearer", token: given },
    header: { type: "header", name: headerName, value: given },
    oauth2: { type: "oauth2", ...oauth2ValuesOf(values), clientSecret: given },
  };
  return {
    ...{ rateLimit, concurrencyLimit, paused },
    url: values.url.trim(),
    method: method === "POST" ? undefined : method,
    auth: auths[authType],
    clientCertificate: certificate.trim() || key ? { certificate, key } : undefined,
    certificateAuthority: certificateAuthority.trim() ? certificateAuthority : undefined,
    headers: Object.fromEntries(values.headers),
    timeoutSeconds: values.timeoutSeconds ?? undefined,
    retry: readDelays(values.retry),
  };
}

export function inputOf({ name, description, listen, ...webhook }: EndpointValues): Input {
  return { name, description, listen, ...webhookInputOf(webhook) };
}

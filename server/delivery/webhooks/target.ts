import { createHmac, createSecretKey, type KeyObject } from "node:crypto";
import type { Definition } from "../../catalog/kinds.ts";
import { type EndpointSettings, isReservedHeader, type OAuth2Auth } from "../../catalog/settings/endpoint.ts";
import { basicCredentials } from "../../platform/outbound/basic-credentials.ts";
import type { Vault } from "../../platform/secrets.ts";
import { EndpointTls } from "../certificates/endpoint-tls.ts";
import type { AccessTokens } from "../oauth2/access-tokens.ts";
import { INBOX_HOST } from "./answer-in-inbox.ts";
import { openSecrets, SECRET_PREFIX } from "./endpoint-secrets.ts";
import type { WebhookCall } from "./outcome.ts";
import { possibleKeys, spellingsOf } from "./spellings.ts";

/** All that is the same for every call to one revision of an endpoint. */
export interface Target {
  url: URL;
  shownUrl: string;
  inbox: boolean;
  keys: { key: KeyObject; until: number }[];
  /** The names of the headers that a call cannot set. */
  ownHeaders: Set<string>;
  /** The headers that are the same for every call, as names and values in turn. */
  headerList: string[];
  /** Every form in which an answer might repeat one of the endpoint's secrets. */
  confidential: string[];
  tls: EndpointTls | undefined;
  /** `tokens` is set by the first call. */
  oauth2: { auth: OAuth2Auth; secret: string; tokens?: AccessTokens } | undefined;
}

const targets = new WeakMap<Definition<"endpoint">, Target>();

function authHeader({ auth }: EndpointSettings, credential = ""): [name: string, scheme: string, value: string] | null {
  switch (auth.type) {
    case "none":
    case "oauth2":
      return null;
    case "basic":
      return ["authorization", "Basic ", Buffer.from(`${auth.username}:${credential}`).toString("base64")];
    case "bearer":
      return ["authorization", "Bearer ", credential];
    case "header":
      return [auth.name.toLowerCase(), "", credential];
  }
}

function describeTarget(vault: Vault, endpoint: Definition<"endpoint">): Target {
  const { secret, retiring, credential, headers = {}, key } = openSecrets(vault, endpoint);
  const { settings } = endpoint;
  const signing = [{ secret, until: Number.POSITIVE_INFINITY }, ...retiring].map((it) => ({
    base64: it.secret.slice(SECRET_PREFIX.length),
    until: it.until,
  }));
  const url = new URL(settings.url);
  const ownHeaders = new Map([["user-agent", "Signalbox"]]);
  for (const [name, value] of Object.entries(headers)) ownHeaders.set(name.toLowerCase(), value);
  const auth = authHeader(settings, credential);
  if (auth) ownHeaders.set(auth[0], auth[1] + auth[2]);
  const oauth2 = settings.auth.type === "oauth2" ? { auth: settings.auth, secret: credential ?? "" } : undefined;
  if (oauth2) ownHeaders.delete("authorization");
  const encoded = oauth2 ? basicCredentials(oauth2.auth.clientId, oauth2.secret) : auth?.[2];
  const keys = Object.values(headers).flatMap(possibleKeys);
  const secrets = [...signing.map((it) => it.base64), encoded, credential, ...keys].flatMap((it) => it || []);
  return {
    url,
    shownUrl: url.origin + url.pathname,
    inbox: url.hostname === INBOX_HOST,
    keys: signing.map(({ base64, until }) => ({ key: createSecretKey(base64, "base64"), until })),
    ownHeaders: new Set([...ownHeaders.keys(), ...(oauth2 ? ["authorization"] : [])]),
    headerList: [...ownHeaders].flat(),
    confidential: spellingsOf(secrets),
    tls: settings.clientCertificate || settings.certificateAuthority ? new EndpointTls(settings, key) : undefined,
    oauth2,
  };
}

export function targetOf(vault: Vault, endpoint: Definition<"endpoint">): Target {
  let target = targets.get(endpoint);
  if (!target) {
    target = describeTarget(vault, endpoint);
    targets.set(endpoint, target);
  }
  return target;
}

export function urlWithPath(base: URL, path: string): URL {
  const url = new URL(base);
  const mark = path.indexOf("?");
  const [segments, query] = mark < 0 ? [path, ""] : [path.slice(0, mark), path.slice(mark + 1)];
  if (segments) url.pathname = `${base.pathname.replace(/\/$/, "")}/${segments.replace(/^\//, "")}`;
  if (query) url.search = base.search ? `${base.search}&${query}` : query;
  return url;
}

/** The call's headers and the endpoint's, which take precedence, with a signature by the Standard Webhooks scheme. */
export function signedHeaders(
  target: Target,
  { webhookId, headers, body }: Pick<WebhookCall, "webhookId" | "headers" | "body">,
  now: number,
): string[] {
  const timestamp = String(Math.floor(now / 1000));
  let signatures = "";
  for (const { key, until } of target.keys) {
    if (until <= now) continue;
    const digest = createHmac("sha256", key).update(`${webhookId}.${timestamp}.`).update(body).digest("base64");
    signatures += signatures ? ` v1,${digest}` : `v1,${digest}`;
  }
  const list = ["webhook-id", webhookId, "webhook-timestamp", timestamp, "webhook-signature", signatures];
  list.push(...target.headerList);
  for (const name in headers) {
    if (!target.ownHeaders.has(name) && !isReservedHeader(name)) list.push(name, headers[name] as string);
  }
  return list;
}

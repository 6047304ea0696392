import { z } from "zod";
import { Description, HeaderName, text } from "../names.ts";
import { RetryPolicy } from "./retry-policy.ts";

const CONNECTION_HEADERS = new Set(
  "connection content-length expect host keep-alive proxy-authorization proxy-connection te trailer transfer-encoding upgrade".split(
    " ",
  ),
);

/** Whether the header, named in lower case, belongs to the connection or the signature, which only Signalbox sets. */
export function isReservedHeader(name: string): boolean {
  return CONNECTION_HEADERS.has(name) || name.startsWith("webhook-");
}

const OwnHeaderName = HeaderName.refine((name) => !isReservedHeader(name.toLowerCase()), "is set by Signalbox");

export const HeaderValue = z
  .string()
  .max(4096)
  .regex(/^[\t\x20-\x7e]*$/, "must be printable ASCII on one line");

function lacksCredentials(url: string): boolean {
  const parsed = URL.parse(url);
  return !parsed?.username && !parsed?.password;
}

const HttpUrl = z
  .url({ protocol: /^https?$/, error: "must be an http or https URL" })
  .max(2048, "can have at most 2048 characters")
  .regex(/^[^\p{Cc}\p{Cs}]*$/u, "cannot hold control characters or half of a surrogate pair")
  .refine(lacksCredentials, "cannot hold a user name or password: put them in `auth`, where they are encrypted");

export const Method = z.enum(["POST", "PUT", "PATCH", "DELETE"]);
export type Method = z.infer<typeof Method>;

export const Pem = text(65_536).min(1);

/** Its key is among the endpoint's sealed secrets. */
export const ClientCertificate = z.strictObject({
  certificate: Pem.describe("As PEM, with any intermediate certificates."),
});

const OAuth2Auth = z.strictObject({
  type: z.literal("oauth2"),
  tokenUrl: HttpUrl,
  clientId: text(1024).trim().min(1),
  scope: text(2048).default("").describe("Separated by spaces."),
  audience: text(2048).default(""),
  resource: text(2048).default(""),
  clientAuthentication: z
    .enum(["basic", "body"])
    .default("basic")
    .describe("Whether the client's id and secret go in a Basic header, or in the request's body."),
});
export type OAuth2Auth = z.infer<typeof OAuth2Auth>;

/** What is shown of an endpoint's authentication. The password, token, value or client secret is among its sealed secrets. */
export const EndpointAuth = z.discriminatedUnion("type", [
  z.strictObject({ type: z.literal("none") }),
  z.strictObject({ type: z.literal("basic"), username: text(256).regex(/^[^:]*$/, "cannot hold a colon") }),
  z.strictObject({ type: z.literal("bearer") }),
  z.strictObject({ type: z.literal("header"), name: OwnHeaderName }),
  OAuth2Auth,
]);

export const EndpointSettings = z.strictObject({
  url: HttpUrl,
  method: Method.optional().describe("POST, if it is left out."),
  description: Description,
  headers: z
    .record(OwnHeaderName, HeaderValue, {
      error: (issue) => (issue.code === "invalid_key" ? issue.issues[0]?.message : undefined),
    })
    .refine((headers) => Object.keys(headers).length <= 50, "can hold at most 50 headers")
    .default({})
    .describe("Values are encrypted, and shown as [secret] without `manage`. Giving [secret] keeps the stored value."),
  auth: EndpointAuth.default({ type: "none" }),
  clientCertificate: ClientCertificate.nullish(),
  certificateAuthority: Pem.nullish().describe("As PEM. It is trusted for the URL in place of the public ones."),
  timeoutSeconds: z.number().min(0.1).max(300).default(30),
  retry: RetryPolicy.prefault({}),
  /** Calls a second, and calls at once, across all queues and processes. */
  rateLimit: z.number().min(0.001).max(1_000_000).nullable().default(null),
  concurrencyLimit: z.int().min(1).max(1000).nullable().default(null),
  paused: z.boolean().default(false),
  listen: z.boolean().default(false).describe("Hold its webhooks for signalbox listen, instead of calling the URL."),
});
export type EndpointSettings = z.infer<typeof EndpointSettings>;

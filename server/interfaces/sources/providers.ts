import { type Claim, standardClaim } from "../../../common/check-signature.ts";
import type { SourceSettings } from "../../catalog/settings/source.ts";

export interface Incoming {
  header(name: string): string | undefined;
  /** A field of a JSON body, by the names that lead to it, or of a form. */
  field(...path: string[]): string | undefined;
  /** Whether the body is a form. */
  isForm: boolean;
  size: number;
}

export interface ProviderEvent {
  id?: string;
  type?: string;
  /** What a repeat is known by, where several events can share an id. */
  identity?: string;
}

interface Provider {
  /** Names what a request must have to be checked at all. */
  needs(settings: SourceSettings): string;
  claim(secret: string, request: Incoming, settings: SourceSettings): Claim | undefined;
  event(request: Incoming, settings: SourceSettings): ProviderEvent;
  /** The answer to a signed request by which the provider only checks the URL. */
  challenge?(request: Incoming): string | undefined;
  /** Whether the request is such a check that comes with no signature. It is asked before anything is verified. */
  isUnsignedCheck?(request: Incoming): boolean;
  /** Whether a person would be shown the body of our answer, which then has none. */
  showsAnswer?(request: Incoming): boolean;
}

/** A check of the URL is small, so a larger body need not be parsed to see whether it is one. */
const MAX_CHECK_BYTES = 1024;

/** While a secret is being changed, a provider lists a signature for each: `v1=…,v1=…`. Each word is tried as one. */
function plainClaim(key: string, value: string | undefined, encoding: "hex" | "base64"): Claim | undefined {
  if (value === undefined) return undefined;
  // Base64 can end in "=" too, but has nothing after it.
  const words = value.split(/[\s,;:"]+/).map((word) => word.replace(/^[\w-]+=(?=[^=])/, ""));
  return { key, signatures: words.map((word) => Buffer.from(word, encoding)) };
}

function urlVerification({ size, field }: Incoming): string | undefined {
  return size <= MAX_CHECK_BYTES && field("type") === "url_verification" ? field("challenge") : undefined;
}

/** Shopify's newer subscriptions send the same headers without the `X-`. */
function shopifyHeader({ header }: Incoming, name: string): string | undefined {
  return header(`x-shopify-${name}`) ?? header(`shopify-${name}`);
}

/** Svix, which the standard grew out of, sends the same headers under its own name. */
function standardHeader({ header }: Incoming): (part: string) => string | undefined {
  return (part) => header(`webhook-${part}`) ?? header(`svix-${part}`);
}

export const providers: Record<SourceSettings["provider"], Provider> = {
  stripe: {
    needs: () => "a Stripe-Signature header with a timestamp",
    claim(key, { header }) {
      const parts = new URLSearchParams(header("stripe-signature")?.replaceAll(/,\s*/g, "&"));
      const timestamp = parts.get("t");
      const signatures = parts.getAll("v1").map((it) => Buffer.from(it, "hex"));
      return timestamp ? { key, prefix: `${timestamp}.`, timestamp, signatures } : undefined;
    },
    event: ({ field }) => ({ id: field("id"), type: field("type") }),
  },
  github: {
    needs: () => "an X-Hub-Signature-256 header, which GitHub sends once the webhook has a secret",
    claim: (key, { header }) => plainClaim(key, header("x-hub-signature-256"), "hex"),
    event: ({ header }) => ({ id: header("x-github-delivery"), type: header("x-github-event") }),
  },
  slack: {
    needs: () => "the headers X-Slack-Signature and X-Slack-Request-Timestamp",
    claim(key, { header }) {
      const timestamp = header("x-slack-request-timestamp");
      const claim = plainClaim(key, header("x-slack-signature"), "hex");
      return claim && timestamp ? { ...claim, prefix: `v0:${timestamp}:`, timestamp } : undefined;
    },
    event: ({ field }) => ({
      id: field("event_id"),
      type: field("event", "type") ?? field("type") ?? field("command"),
    }),
    challenge: urlVerification,
    // Slack sends this to check the certificate of a slash command's URL.
    isUnsignedCheck: ({ size, field }) => size <= MAX_CHECK_BYTES && field("ssl_check") === "1",
    // Slash commands and clicks come as forms, and events as JSON.
    showsAnswer: ({ isForm }) => isForm,
  },
  shopify: {
    needs: () => "an X-Shopify-Hmac-Sha256 header",
    claim: (key, request) => plainClaim(key, shopifyHeader(request, "hmac-sha256"), "base64"),
    event(request) {
      const id = shopifyHeader(request, "event-id") ?? shopifyHeader(request, "webhook-id");
      const type = shopifyHeader(request, "topic");
      // One action in a shop can send several topics with one event id.
      return { id, type, identity: id && `${type} ${id}` };
    },
  },
  "standard-webhooks": {
    needs: () => "the headers webhook-id, webhook-timestamp and webhook-signature",
    claim: (secret, request) => standardClaim(secret, standardHeader(request)),
    event: (request) => ({ id: standardHeader(request)("id"), type: request.field("type") }),
  },
  hmac: {
    needs: ({ hmac }) => `the header ${hmac.header}`,
    claim(key, { header }, { hmac }) {
      const claim = plainClaim(key, header(hmac.header), hmac.encoding);
      return claim && { ...claim, algorithm: hmac.algorithm };
    },
    event: ({ header, field }, { hmac: { eventIdHeader, eventIdField } }) => ({
      id: (eventIdHeader && header(eventIdHeader)) || (eventIdField && field(eventIdField)) || undefined,
    }),
    challenge: urlVerification,
  },
};

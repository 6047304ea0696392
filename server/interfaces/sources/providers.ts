import { type Claim, standardClaim } from "../../../common/check-signature.ts";
import type { SourceSettings } from "../../catalog/settings/source.ts";

export interface Incoming {
  header(name: string): string | undefined;
  /** A top-level field of a JSON body. */
  field(name: string): string | undefined;
}

interface Provider {
  /** Names what a request must have to be checked at all. */
  needs(settings: SourceSettings): string;
  claim(secret: string, request: Incoming, settings: SourceSettings): Claim | undefined;
  event(request: Incoming, settings: SourceSettings): { id?: string; type?: string };
}

function plainClaim(key: string, value: string | undefined, encoding: "hex" | "base64"): Claim | undefined {
  if (value === undefined) return undefined;
  return { key, signatures: [Buffer.from(value.replace(/^(hmac-)?(sha\d+|v\d)[= ]/i, ""), encoding)] };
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
  },
};

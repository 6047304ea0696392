import { DEFAULT_TOLERANCE_SECONDS, faultOfClaim, standardClaim } from "../common/check-signature.ts";
import { SignalboxError } from "./signalbox-error.ts";

export interface Webhook {
  /** Node's `request.headers`, or the `Headers` of the Fetch API. */
  headers: Record<string, string | string[] | undefined> | Headers;
  /** As it arrived, before any parsing. */
  body: string | Uint8Array;
}

/**
 * Throws unless Signalbox signed the webhook. Gives its `webhook-id`, which is the same for every attempt. In a batch,
 * each item has such an `id` instead.
 */
export function verifyWebhook(
  secret: string,
  { headers, body }: Webhook,
  toleranceSeconds: number = DEFAULT_TOLERANCE_SECONDS,
): string {
  // Anyone can sign with an empty key, which is what an unset variable would give.
  if (!/^whsec_[A-Za-z0-9+/]{16}/.test(secret)) throw new TypeError("The secret must be the endpoint's whsec_ secret.");
  const pairs = Symbol.iterator in headers ? [...(headers as Headers)] : Object.entries(headers);
  const header = (part: string): string | undefined =>
    pairs.find(([name]) => name.toLowerCase() === `webhook-${part}`)?.[1]?.toString();
  const claim = standardClaim(secret, header);
  const fault = claim
    ? faultOfClaim(claim, body, Date.now(), toleranceSeconds)
    : "The request lacks webhook-id, webhook-timestamp or webhook-signature.";
  if (fault) throw new SignalboxError({ code: "invalid_signature", status: 401, detail: fault });
  return header("id") as string;
}

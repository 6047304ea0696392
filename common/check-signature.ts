import { fromBase64 } from "./bytes.ts";
import { hmac, timingSafeEqual } from "./hmac.ts";

export const DEFAULT_TOLERANCE_SECONDS = 300;

/** What a request says of itself, in the terms that every HMAC scheme shares. */
export interface Claim {
  key: string | Uint8Array;
  /** Signed before the body. */
  prefix?: string;
  /** One must be right. */
  signatures: Uint8Array[];
  /** In seconds since 1970, if the scheme signs one. */
  timestamp?: string;
  algorithm?: string;
}

/** Says what is wrong with the claim, if anything. */
export function faultOfClaim(
  { key, prefix = "", signatures, timestamp, algorithm = "sha256" }: Claim,
  body: string | Uint8Array,
  now: number,
  toleranceSeconds: number,
): string | undefined {
  const expected = hmac(algorithm, key, prefix, body);
  if (!signatures.some((given) => given.length === expected.length && timingSafeEqual(given, expected)))
    return "The signature does not match. Check the secret, and that the body is the bytes that were signed.";
  if (timestamp === undefined || Math.abs(now / 1000 - Number(timestamp)) <= toleranceSeconds) return undefined;
  return `The signature's timestamp is more than ${toleranceSeconds} seconds from now. Check the clocks.`;
}

/** A Standard Webhooks request's claim, or nothing if it lacks one of the three headers. */
export function standardClaim(secret: string, header: (part: string) => string | undefined): Claim | undefined {
  const [id, timestamp, signatures] = ["id", "timestamp", "signature"].map(header);
  if (!id || !timestamp || !signatures) return undefined;
  return {
    key: fromBase64(secret.replace(/^whsec_/, "")),
    prefix: `${id}.${timestamp}.`,
    signatures: signatures.split(" ").flatMap((it) => (it.startsWith("v1,") ? fromBase64(it.slice(3)) : [])),
    timestamp,
  };
}

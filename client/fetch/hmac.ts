// Takes the place of common/hmac.ts in the build for fetch-based runtimes. Web Crypto will not do there: it is
// asynchronous, and a `verifyWebhook` that nobody awaited would let every request through.
import { hmac as keyed } from "@noble/hashes/hmac.js";
import { sha256 } from "@noble/hashes/sha2.js";
import { fromText } from "../../common/bytes.ts";
import type * as onNode from "../../common/hmac.ts";

const asBytes = (data: string | Uint8Array): Uint8Array => (typeof data === "string" ? fromText(data) : data);

/** Signalbox signs its webhooks with SHA-256 only. */
export const hmac: typeof onNode.hmac = (_algorithm, key, prefix, body) =>
  keyed.create(sha256, asBytes(key)).update(fromText(prefix)).update(asBytes(body)).digest();

/** The arrays must have the same length. Every byte is compared, so the time taken does not tell where they differ. */
export function timingSafeEqual(one: Uint8Array, other: Uint8Array): boolean {
  return one.reduce((differences, byte, index) => differences | (byte ^ (other[index] ?? 0)), 0) === 0;
}

import { createHmac } from "node:crypto";

export { timingSafeEqual } from "node:crypto";

type Data = string | Uint8Array;

export function hmac(algorithm: string, key: Data, prefix: string, body: Data): Uint8Array {
  return createHmac(algorithm, key).update(prefix).update(body).digest();
}

import { createHmac, hash, timingSafeEqual } from "node:crypto";
import type { FastifyRequest } from "fastify";
import { LRUCache } from "lru-cache";
import { codedBytesOf } from "../../http/decode-body.ts";
import { bytesOf } from "../../http/read-body.ts";
import { SqsError } from "../sqs-error.ts";
import { canonicalRequest, type Destination } from "./canonical-request.ts";
import { destinationsOf } from "./destinations.ts";
import { ALGORITHM, type Signature, timeAsSigned } from "./read-signature.ts";

const SKEW_MS = 15 * 60_000;
const MISMATCH = "The request signature we calculated does not match the signature you provided.";

function wrong(message: string): SqsError {
  return new SqsError("SignatureDoesNotMatch", message, "invalid_signature");
}

function hmac(key: string | Buffer, text: string): Buffer {
  return createHmac("sha256", key).update(text).digest();
}

/** Checks all that needs no body. AWS's clients correct their clocks when they get these refusals. */
export function checkScope({ at, time, day, service, expiresSeconds }: Signature, now: number): void {
  if (service !== "sqs") throw wrong("Credential should be scoped to correct service: 'sqs'.");
  if (!time.startsWith(day))
    throw wrong(`Date in Credential scope does not match the request's: '${day}' != '${time}'.`);
  const lifetime = expiresSeconds === undefined ? SKEW_MS : expiresSeconds * 1000;
  const advice = expiresSeconds === undefined ? " Check the sender's clock." : "";
  if (at < now - lifetime)
    throw wrong(`Signature expired: ${time} is now earlier than ${timeAsSigned(now - lifetime)}.${advice}`);
  if (at > now + SKEW_MS)
    throw wrong(`Signature not yet current: ${time} is still later than ${timeAsSigned(now + SKEW_MS)}.${advice}`);
}

/** Says what can be known of the cause. It never gives the signature that was expected. */
function mismatch({ headers, method }: FastifyRequest, signature: Signature, bodyHash: string): SqsError {
  const lost = signature.headers.find((name) => !Object.hasOwn(headers, name));
  if (lost !== undefined)
    return wrong(`${MISMATCH} The signed header "${lost.slice(0, 100)}" did not arrive. A proxy may have removed it.`);
  if ((headers["x-amz-content-sha256"] ?? bodyHash) !== bodyHash)
    return wrong(`${MISMATCH} X-Amz-Content-Sha256 is not the hash of the body that arrived.`);
  const arrived = `${method} ${headers.host}${signature.path}`.slice(0, 400);
  const advice = "If it was sent elsewhere, keep Host in the proxy or set SIGNALBOX_PUBLIC_URL.";
  return wrong(`${MISMATCH} Check the secret access key. The request arrived as ${arrived}. ${advice}`);
}

export class SignatureChecker {
  readonly #publicUrl: URL;
  /**
   * Caches each day's signing key, which costs more to derive than all the rest. Only a key that has verified a
   * signature is kept, so that a stranger cannot evict one.
   */
  readonly #derived = new LRUCache<string, Buffer>({ max: 10_000 });

  constructor(publicUrl: string) {
    this.#publicUrl = new URL(publicUrl);
  }

  /** Gives the destination that the request was signed for, or refuses it. */
  check(request: FastifyRequest, signature: Signature, secret: string): Destination {
    const { accessKeyId, day, region, service, time, hex, path } = signature;
    const scope = `${day}/${region}/${service}/aws4_request`;
    const name = `${accessKeyId}/${scope}`;
    const cached = this.#derived.get(name);
    const key = cached ?? scope.split("/").reduce<Buffer>(hmac, Buffer.from(`AWS4${secret}`));
    const bodyHash = hash("sha256", codedBytesOf(request) ?? bytesOf(request));
    const given = Buffer.from(hex);
    for (const destination of destinationsOf(request, path, this.#publicUrl)) {
      // Node reads a header's bytes as Latin-1.
      const canonical = Buffer.from(canonicalRequest(request, signature, destination, bodyHash), "latin1");
      const signed = hmac(key, `${ALGORITHM}\n${time}\n${scope}\n${hash("sha256", canonical)}`);
      const expected = Buffer.from(signed.toString("hex"));
      if (given.length !== expected.length || !timingSafeEqual(given, expected)) continue;
      if (!cached) this.#derived.set(name, key);
      return destination;
    }
    throw mismatch(request, signature, bodyHash);
  }
}

import type { KeyObject, X509Certificate } from "node:crypto";
import { createSecureContext } from "node:tls";
import { invalidField } from "../../platform/errors.ts";
import { factsOf } from "./describe-certificates.ts";
import { readPem } from "./read-pem.ts";

/** Each handshake signs on the event loop, and twice the bits take eight times as long. */
const MAX_RSA_BITS = 4096;
/** An issuer's clock may be a little ahead, so that a new certificate seems not to be valid yet. */
const CLOCK_SKEW_MS = 5 * 60_000;

function requireCertificates(certificates: X509Certificate[], field: string): void {
  if (certificates.length === 0) throw invalidField(field, "holds a private key, but no certificate.");
}

function refuseInvalid(certificate: X509Certificate, now: number, field: string): void {
  const { subject, endsAt } = factsOf(certificate);
  const { validFromDate, validToDate } = certificate;
  if (validToDate.getTime() < now) throw invalidField(field, `the certificate "${subject}" expired at ${endsAt}.`);
  if (validFromDate.getTime() > now + CLOCK_SKEW_MS)
    throw invalidField(field, `the certificate "${subject}" is not valid before ${validFromDate.toISOString()}.`);
}

/** Checks the authorities' certificates, and gives them in the stored form. A private key among them is dropped. */
export function checkAuthority(given: string, stored: string | null | undefined, now: number, field: string): string {
  if (given === stored) return given;
  const { certificates } = readPem(given, field);
  requireCertificates(certificates, field);
  const pem = certificates.join("");
  // Bundles often hold some expired certificates, so only the one that lasts longest must be valid.
  const longest = certificates.reduce((a, b) => (b.validToDate > a.validToDate ? b : a));
  if (pem !== stored) refuseInvalid(longest, now, field);
  return pem;
}

function givenKey(text: string, field: string): KeyObject {
  const [key] = readPem(text, field).keys;
  if (!key) throw invalidField(field, "holds a certificate, but no private key.");
  return key;
}

function refuseUnusable(cert: string, key: string, field: string): void {
  try {
    createSecureContext({ cert, key });
  } catch (error) {
    throw invalidField(field, `cannot be used for TLS: ${(error as { reason?: string }).reason ?? "it is malformed"}.`);
  }
}

interface Pair {
  certificate: string;
  key: string;
}

/**
 * Checks a client certificate, and gives the stored form: the chain, with the key's own certificate first, and the key
 * apart. The key may be in the certificate's text, as in a combined file. `keyKept` says that no key was given, so the
 * stored one stays.
 */
export function checkClientCertificate(
  given: { certificate: string; key?: string },
  stored: Partial<Pair>,
  now: number,
  path: string,
): Pair & { keyKept: boolean } {
  const [field, keyField] = [`${path}.certificate`, `${path}.key`];
  if (given.certificate === stored.certificate && given.key === undefined && stored.key)
    return { certificate: stored.certificate, key: stored.key, keyKept: true };
  const { certificates, keys } = readPem(given.certificate, field);
  requireCertificates(certificates, field);
  const newKey = given.key === undefined ? keys[0] : givenKey(given.key, keyField);
  const key = newKey ?? (stored.key && givenKey(stored.key, keyField));
  if (!key) throw invalidField(keyField, "is needed with a client certificate.");
  if ((key.asymmetricKeyDetails?.modulusLength ?? 0) > MAX_RSA_BITS)
    throw invalidField(keyField, `an RSA key can have at most ${MAX_RSA_BITS} bits.`);
  const own = certificates.find((certificate) => certificate.checkPrivateKey(key));
  if (!own) {
    const { subject } = factsOf(certificates[0] as X509Certificate);
    const fault = `the ${newKey ? "key" : "stored key"} does not match the certificate "${subject}"`;
    throw invalidField(keyField, `${fault}. Give the key that it was issued for.`);
  }
  const certificate = [own, ...certificates.filter((it) => it !== own)].join("");
  // A stored certificate that has since expired must not block other changes, such as pausing the endpoint.
  if (certificate !== stored.certificate) refuseInvalid(own, now, field);
  const pem = key.export({ type: "pkcs8", format: "pem" }).toString();
  refuseUnusable(certificate, pem, field);
  return { certificate, key: pem, keyKept: !newKey };
}

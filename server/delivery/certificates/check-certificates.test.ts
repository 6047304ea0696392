import { createPrivateKey, createPublicKey, X509Certificate } from "node:crypto";
import { expect, test } from "vitest";
import { createAuthority } from "../../../test/tls.ts";
import { checkAuthority, checkClientCertificate } from "./check-certificates.ts";

const authority = await createAuthority();
const { cert, key } = await authority.issue("client.test", { subject: "acme" });
const other = await authority.issue("client.test");
const YEAR = 365 * 86_400_000;
const parsedKey = createPrivateKey(key);
const stored = {
  certificate: `${new X509Certificate(cert)}`,
  key: `${parsedKey.export({ type: "pkcs8", format: "pem" })}`,
};

function check(certificate: string, key?: string, now = Date.now()) {
  return checkClientCertificate({ certificate, key }, {}, now, "client");
}

const spellings: Record<string, (pem: string) => string> = {
  "with Windows line ends and a byte order mark": (pem) => `\ufeff${pem.replaceAll("\n", "\r\n")}`,
  indented: (pem) => pem.replace(/^/gm, "    "),
  "on one line": (pem) => pem.replaceAll("\n", ""),
  "with spaces for line ends": (pem) => pem.replaceAll("\n", " "),
  "as a JSON string": (pem) => JSON.stringify(pem).replaceAll("/", "\\/"),
  "quoted in a mail": (pem) => pem.replace(/^/gm, "> "),
  "with an editor's dashes": (pem) => pem.replaceAll("-----", "——-"),
  "after OpenSSL's remarks": (pem) => `Bag Attributes\n    localKeyID: 01 00\nsubject=CN = acme\n${pem}`,
  "without its first and last lines": (pem) => pem.replace(/^-.*$/gm, ""),
  "in base64 as a whole": (pem) => btoa(pem),
};

test.each(Object.entries(spellings))("PEM is read %s", (_how, spell) => {
  expect(check(spell(cert), spell(key))).toMatchObject(stored);
});

test("a combined file is parted, with the key's certificate first, and no key is left among the certificates", () => {
  const root = `${new X509Certificate(authority.cert)}`;
  const sec1 = parsedKey.export({ type: "sec1", format: "pem" });
  const combined = `${root}-----BEGIN EC PARAMETERS-----\nBggqhkjOPQMBBw==\n-----END EC PARAMETERS-----\n${sec1}${cert}`;
  expect(check(combined)).toMatchObject({ certificate: stored.certificate + root, key: stored.key });
  expect(checkAuthority(combined, null, Date.now(), "authority")).toBe(root + stored.certificate);
});

const locked = (type: "pkcs8" | "sec1") =>
  `${parsedKey.export({ type, format: "pem", cipher: "aes-256-cbc", passphrase: "x" })}`;

test.each<[RegExp, () => unknown]>([
  [/^client.key: the key does not match the certificate "CN=acme"/, () => check(cert, other.key)],
  [
    /^client.key: the stored key does not match/,
    () => checkClientCertificate({ certificate: other.cert }, stored, 0, "client"),
  ],
  [/^client.key: the key is encrypted with a passphrase/, () => check(cert, locked("pkcs8"))],
  [/^client.key: the key is encrypted with/, () => check(cert, locked("sec1"))],
  [/^client.key: the key is encrypted/, () => check(cert, locked("pkcs8").replace(/^-.*$/gm, ""))],
  [/^client.certificate: the certificate "CN=acme" expired at 2/, () => check(cert, key, Date.now() + 2 * YEAR)],
  [/^client.certificate: .* is not valid before 2/, () => check(cert, key, Date.now() - YEAR)],
  [/^authority: .* expired at/, () => checkAuthority(authority.cert, null, Date.now() + 2 * YEAR, "authority")],
  [/^client.key: is needed/, () => check(cert)],
  [/^client.certificate: holds a private key, but no certificate/, () => check(key, cert)],
  [/^client.key: holds a certificate, but no private key/, () => check(cert, cert)],
  [
    /^client.key: this is a public key/,
    () => check(cert, `${createPublicKey(key).export({ type: "spki", format: "pem" })}`),
  ],
  [/^client.certificate: this is a request/, () => check(cert.replaceAll("CERTIFICATE", "CERTIFICATE REQUEST"), key)],
  [/^client.certificate: a part is missing/, () => check(cert.slice(0, 200), key)],
  [/^client.key: the key is damaged/, () => check(cert, key.replace(/\n.{20}/, "\n"))],
  [/^client.certificate: must be the contents of a PEM file/, () => check("/etc/ssl/client.pem", key)],
])("a refusal says %s", (message, attempt) => {
  expect(attempt).toThrow(message);
});

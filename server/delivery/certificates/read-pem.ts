import { createPrivateKey, type KeyObject, X509Certificate } from "node:crypto";
import { invalidField } from "../../platform/errors.ts";

export interface PemContents {
  certificates: X509Certificate[];
  keys: KeyObject[];
}

interface Block {
  label: string;
  body: string;
}

/** Editors and chat programs turn runs of hyphens into dashes. */
const MARKER = /[-–—]{1,5} ?(BEGIN|END)\s+([A-Z][A-Z\d\s]{0,40}?) ?[-–—]{1,5}/g;
const BASE64 = /^[A-Za-z\d+/]+={0,2}$/;
/** How a PKCS #12 file begins, in hex: a sequence whose first member is the version, 3. */
const PKCS12 = /^30(80|82.{4}|83.{6})020103/;

const ENCRYPTED =
  "the key is encrypted with a passphrase. Signalbox encrypts it itself, so give it without: openssl pkey -in key.pem";
const WRONG_THINGS: [label: RegExp, advice: string][] = [
  [/REQUEST/, "this is a request for a certificate (CSR). Give the certificate that was issued for it."],
  [/PUBLIC KEY/, "this is a public key, which is neither a certificate nor a private key."],
  [/OPENSSH/, "this is an SSH key. Give the private key that the certificate was issued for."],
  [/PKCS7|CMS/, "this is a PKCS #7 bundle (.p7b). Convert it: openssl pkcs7 -print_certs -in bundle.p7b"],
];

/** Drops line ends, also escaped ones, and what indents or quotes the lines. */
function compact(text: string): string {
  return text.replace(/\\[nr]|[\s\u200b"',>]/g, "").replaceAll("\\/", "/");
}

function blocksOf(text: string, field: string): Block[] {
  const markers = [...text.matchAll(MARKER)];
  const blocks: Block[] = [];
  for (let at = 0; at < markers.length; at += 2) {
    const [begin, end] = [markers[at], markers[at + 1]];
    if (begin?.[1] !== "BEGIN" || end?.[1] !== "END")
      throw invalidField(field, "a part is missing. Copy all from the BEGIN line to the END line.");
    const label = (begin[2] as string).replace(/\s+/g, " ");
    blocks.push({ label, body: compact(text.slice(begin.index + begin[0].length, end.index)) });
  }
  return blocks;
}

function certificateIn(der: Buffer): X509Certificate | undefined {
  try {
    return new X509Certificate(der);
  } catch {
    return undefined;
  }
}

function keyIn(der: Buffer, field: string): KeyObject | undefined {
  for (const type of ["pkcs8", "pkcs1", "sec1"] as const) {
    try {
      return createPrivateKey({ key: der, format: "der", type });
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code === "ERR_MISSING_PASSPHRASE") throw invalidField(field, ENCRYPTED);
    }
  }
}

/** Reads base64 with no BEGIN line: that of a binary (DER) file, or of a whole PEM file, as Kubernetes stores one. */
function readBare(base64: string, field: string): PemContents {
  const bytes = Buffer.from(BASE64.test(base64) ? base64 : "", "base64");
  if (bytes.includes("-----BEGIN")) return readPem(bytes.toString(), field);
  if (PKCS12.test(bytes.toString("hex", 0, 8)))
    throw invalidField(field, "this is a PKCS #12 file (.pfx, .p12). Convert it: openssl pkcs12 -noenc -in file.pfx");
  const certificate = certificateIn(bytes);
  if (certificate) return { certificates: [certificate], keys: [] };
  const key = keyIn(bytes, field);
  if (key) return { certificates: [], keys: [key] };
  throw invalidField(field, "must be the contents of a PEM file, with its -----BEGIN and -----END lines.");
}

/**
 * Finds the certificates and private keys in a text, whatever has become of its lines and whatever stands around them.
 * No refusal quotes the text, which may be a key.
 */
export function readPem(text: string, field: string): PemContents {
  const blocks = blocksOf(text, field);
  if (blocks.length === 0) return readBare(compact(text), field);
  function whole<T>(found: T | undefined, noun: string): T {
    if (found) return found;
    throw invalidField(field, `the ${noun} is damaged: characters are missing or changed. Copy it again.`);
  }
  const contents: PemContents = { certificates: [], keys: [] };
  for (const { label, body } of blocks) {
    const der = Buffer.from(body, "base64");
    if (label === "ENCRYPTED PRIVATE KEY" || body.startsWith("Proc-Type:")) throw invalidField(field, ENCRYPTED);
    if (label.endsWith("CERTIFICATE")) contents.certificates.push(whole(certificateIn(der), "certificate"));
    else if (/^(\w{2,3} )?PRIVATE KEY$/.test(label)) contents.keys.push(whole(keyIn(der, field), "key"));
  }
  if (contents.certificates.length + contents.keys.length > 0) return contents;
  const [, advice] = WRONG_THINGS.find(([wrong]) => blocks.some(({ label }) => wrong.test(label))) ?? [];
  throw invalidField(field, advice ?? "holds neither a certificate nor a private key.");
}

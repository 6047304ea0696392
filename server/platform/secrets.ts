import { createCipheriv, createDecipheriv, hash, hkdfSync, randomBytes } from "node:crypto";

const IV_BYTES = 12;
const TAG_BYTES = 16;

/** Stands where a secret is left out. */
export const HIDDEN = "[secret]";

export function deriveKey(secret: string, purpose: string): Buffer {
  return Buffer.from(hkdfSync("sha256", secret, "signalbox", purpose, 32));
}

function keyOf(secret: string): Buffer {
  return deriveKey(secret, "stored secrets");
}

function decrypt(key: Buffer, sealed: string): string | undefined {
  const bytes = Buffer.from(sealed, "base64");
  try {
    const decipher = createDecipheriv("aes-256-gcm", key, bytes.subarray(0, IV_BYTES), { authTagLength: TAG_BYTES });
    decipher.setAuthTag(bytes.subarray(IV_BYTES, IV_BYTES + TAG_BYTES));
    return Buffer.concat([decipher.update(bytes.subarray(IV_BYTES + TAG_BYTES)), decipher.final()]).toString();
  } catch {
    return undefined;
  }
}

/** Encrypts the secrets that Signalbox must read again, with AES-256-GCM. */
export class Vault {
  #secrets: string[];
  #keys: Buffer[];

  /** The first of the installation's secrets encrypts, and any of them decrypts. */
  constructor(secrets: string[]) {
    this.#secrets = secrets;
    this.#keys = secrets.map(keyOf);
  }

  get secrets(): string[] {
    return this.#secrets;
  }

  sealWith(secret: string): void {
    if (secret === this.#secrets[0]) return;
    this.#secrets = [...new Set([secret, ...this.#secrets])];
    this.#keys = this.#secrets.map(keyOf);
  }

  seal(value: unknown): string {
    const iv = randomBytes(IV_BYTES);
    const cipher = createCipheriv("aes-256-gcm", this.#keys[0] as Buffer, iv);
    const text = Buffer.concat([cipher.update(JSON.stringify(value)), cipher.final()]);
    return Buffer.concat([iv, cipher.getAuthTag(), text]).toString("base64");
  }

  open<T>(sealed: string): T {
    for (const key of this.#keys) {
      const text = decrypt(key, sealed);
      if (text !== undefined) return JSON.parse(text) as T;
    }
    throw new Error("None of the installation's secrets decrypts this value.");
  }

  /**
   * Encrypts a value again with the current secret. If that secret has encrypted it already, gives it back unchanged.
   */
  sealAnew(sealed: string): string {
    return decrypt(this.#keys[0] as Buffer, sealed) === undefined ? this.seal(this.open(sealed)) : sealed;
  }
}

/** A bearer secret with 256 random bits. Store only its digest. */
export function randomSecret(prefix: string): string {
  return `${prefix}_${randomBytes(32).toString("base64url")}`;
}

export function digestOf(data: string | Buffer): string {
  return hash("sha256", data, "base64url");
}

export function randomId(prefix: string): string {
  return `${prefix}_${randomBytes(12).toString("hex")}`;
}

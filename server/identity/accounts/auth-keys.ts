import { deriveKey, type Vault } from "../../platform/secrets.ts";

export interface AuthKeys {
  keys: Map<number, string>;
  readonly currentVersion: number;
  legacySecret: string;
}

export function authKeyOf(secret: string): string {
  return deriveKey(secret, "sessions").toString("base64");
}

function versionOf(secret: string): number {
  return deriveKey(secret, "key version").readUInt32BE();
}

/** The keys with which Better Auth encrypts two-factor secrets, in its own form. Release 0.1.0 wrote no version. */
export function authKeys(vault: Vault, firstSecret: string): AuthKeys {
  return {
    keys: new Map(vault.secrets.map((secret) => [versionOf(secret), authKeyOf(secret)])),
    get currentVersion() {
      return versionOf(vault.secrets[0] as string);
    },
    legacySecret: authKeyOf(firstSecret),
  };
}

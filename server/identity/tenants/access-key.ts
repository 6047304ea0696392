import { randomBytes } from "node:crypto";

export interface KeyPair {
  accessKeyId: string;
  secretAccessKey: string;
}

/** As long as AWS's, which some tools check. Only letters and digits, so that both go into a URL as they are. */
export function randomKeyPair(): KeyPair {
  return {
    accessKeyId: `SBXK${randomBytes(8).toString("hex").toUpperCase()}`,
    secretAccessKey: randomBytes(20).toString("hex"),
  };
}

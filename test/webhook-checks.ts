import { Webhook } from "standardwebhooks";
import type { Received } from "./receiver.ts";

/** Whether the Standard Webhooks library would sign the request as it was signed. Its own check reads the real clock. */
export function signedWith(secret: string | undefined, { headers, body }: Received): boolean {
  const at = new Date(Number(headers["webhook-timestamp"]) * 1000);
  const expected = new Webhook(secret ?? "").sign(String(headers["webhook-id"]), at, body);
  return String(headers["webhook-signature"]).split(" ").includes(expected);
}

export function numbered(count: number, prefix = ""): string[] {
  return Array.from({ length: count }, (_, n) => `${prefix}${n}`);
}

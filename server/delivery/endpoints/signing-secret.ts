import { randomBytes } from "node:crypto";
import { z } from "zod";
import { SECRET_PREFIX } from "../webhooks/endpoint-secrets.ts";

const Key = z.base64().min(32).max(88);

export const SigningSecret = z
  .string()
  .refine(
    (secret) => secret.startsWith(SECRET_PREFIX) && Key.safeParse(secret.slice(SECRET_PREFIX.length)).success,
    `must be ${SECRET_PREFIX} followed by 24 to 64 bytes in base64`,
  );

export function newSigningSecret(): string {
  return SECRET_PREFIX + randomBytes(32).toString("base64");
}

import { z } from "zod";

export const PASSWORD_LENGTH = { min: 8, max: 128 };

export const Email = z.string().trim().toLowerCase().max(254).regex(z.regexes.html5Email, "must be an email address");

export const Password = z
  .string()
  .min(PASSWORD_LENGTH.min, `must have at least ${PASSWORD_LENGTH.min} characters`)
  .max(PASSWORD_LENGTH.max);

export async function hashPassword(password: string): Promise<string> {
  return (await import("better-auth/crypto")).hashPassword(password);
}

/** A member, an invitation or a token. */
export const ById = z.strictObject({ id: z.string().regex(/^\w{1,64}$/, "must be an id") });

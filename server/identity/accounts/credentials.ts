import { z } from "zod";

export const PASSWORD_LENGTH = { min: 8, max: 128 };

/** The form that Better Auth asks for at sign-in. An account with any other address could never be opened. */
export const Email = z
  .string()
  .trim()
  .toLowerCase()
  .max(254)
  .regex(z.regexes.email, "must be an email address, such as name@example.com");

export const Password = z
  .string()
  .min(PASSWORD_LENGTH.min, `must have at least ${PASSWORD_LENGTH.min} characters`)
  .max(PASSWORD_LENGTH.max, `can have at most ${PASSWORD_LENGTH.max} characters`);

export async function hashPassword(password: string): Promise<string> {
  return (await import("better-auth/crypto")).hashPassword(password);
}

/** A member, an invitation or a token. */
export const ById = z.strictObject({ id: z.string().regex(/^\w{1,64}$/, "must be an id") });

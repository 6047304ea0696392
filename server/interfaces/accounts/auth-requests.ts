import { z } from "zod";
import { Password } from "../../identity/accounts/credentials.ts";

const Given = z.string().min(1, "must not be empty");
const WithPassword = z.object({ password: Given });
const WithCode = z.object({ code: Given });

export const TypedEmail = z.string().trim().toLowerCase();

/**
 * All of Better Auth that is served, with all that it is passed. Any other field is dropped: `trustDevice`, for one,
 * would spare a browser the second factor. Accounts are made, and passwords reset, by Signalbox's own links.
 */
export const AUTH_REQUESTS = {
  "sign-in/email": WithPassword.extend({ email: TypedEmail }),
  "sign-out": z.object({}),
  "change-password": z
    .object({ currentPassword: Given, newPassword: Password })
    .transform((passwords) => ({ ...passwords, revokeOtherSessions: true })),
  "two-factor/enable": WithPassword,
  "two-factor/disable": WithPassword,
  "two-factor/verify-totp": WithCode,
  "two-factor/verify-backup-code": WithCode,
};

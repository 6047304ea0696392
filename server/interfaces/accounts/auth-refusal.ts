import { codesLocked, type PendingSignIn, signInEnded, wrongCode } from "../../identity/accounts/second-factor.ts";
import { invalidField, Refusal } from "../../platform/errors.ts";
import type { Platform } from "../../platform/platform.ts";

/** Better Auth's refusal in our words, which say what to do next. One that we do not expect is a fault. */
export async function authRefusal(platform: Platform, response: Response, pending?: PendingSignIn): Promise<Error> {
  const { code } = (await response.json()) as { code?: string };
  switch (code) {
    case "INVALID_EMAIL":
      return invalidField("email", "must be an email address");
    case "INVALID_EMAIL_OR_PASSWORD":
      return new Refusal("unauthenticated", "Invalid email or password.");
    case "INVALID_PASSWORD":
    case "PASSWORD_TOO_LONG":
      return new Refusal("invalid_request", "That is not your password.");
    case "UNAUTHORIZED":
      return new Refusal("unauthenticated", "Your session has ended. Sign in again.");
    case "INVALID_CODE":
    case "INVALID_BACKUP_CODE":
      return wrongCode(pending);
    case "INVALID_TWO_FACTOR_COOKIE":
    case "TOO_MANY_ATTEMPTS_REQUEST_NEW_CODE":
      return signInEnded();
    case "ACCOUNT_TEMPORARILY_LOCKED":
      return pending ? codesLocked(platform, pending.personId) : signInEnded();
    case "TOTP_ALREADY_ENABLED":
      return new Refusal("conflict", "Two-factor is already on. Turn it off before you set it up again.");
    case "TOTP_NOT_ENABLED":
    case "BACKUP_CODES_NOT_ENABLED":
      return pending ? signInEnded() : new Refusal("conflict", "Two-factor has been turned off. Set it up again.");
  }
  if (response.status === 409) return new Refusal("conflict", "Another sign-in came at the same moment. Try again.");
  return new Error(`Better Auth answered ${response.status} ${code}.`);
}

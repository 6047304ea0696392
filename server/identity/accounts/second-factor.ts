import { Refusal } from "../../platform/errors.ts";
import type { Platform } from "../../platform/platform.ts";
import { limitAttempts, tooManyAttempts } from "./limit-attempts.ts";

/** Better Auth ends a sign-in after this many wrong codes, and has no setting for it. */
const CODES_PER_SIGN_IN = 5;

/** A sign-in that has passed the password, and waits for a code. */
export interface PendingSignIn {
  personId: string;
  wrongCodes: number;
}

// A refusal's `field` says where to go on: with another "code", or back at the "password".

export function signInEnded(): Refusal {
  return new Refusal("unauthenticated", "This sign-in has ended. Enter your password again.", { field: "password" });
}

/**
 * After the last wrong code this asks for the password again. Better Auth would ask for one code more, and refuse even
 * the right one.
 */
export function wrongCode(pending: PendingSignIn | undefined): Refusal {
  if (!pending || pending.wrongCodes + 1 < CODES_PER_SIGN_IN)
    return new Refusal("unauthenticated", "That code is wrong, or too old.", { field: "code" });
  const message = `That was ${CODES_PER_SIGN_IN} wrong codes. Enter your password again, and then a new code.`;
  return new Refusal("unauthenticated", message, { field: "password" });
}

export async function codesLocked({ prisma }: Platform, personId: string): Promise<Refusal> {
  const { lockedUntil } = await prisma.twoFactor.findFirstOrThrow({ where: { userId: personId } });
  // Better Auth set the lock by the system's clock.
  return tooManyAttempts(Math.max(1, Number(lockedUntil) - Date.now()), "password");
}

/**
 * RFC 6238, section 5.2: a code that has been accepted must not be accepted again, which Better Auth does not check.
 * A code is good for 90 seconds at most, and a count lasts longer. Call the result if the code is not accepted.
 */
export function useUpCode(platform: Platform, personId: string, code: string): Promise<() => Promise<void>> {
  const used = (): Refusal =>
    new Refusal("unauthenticated", "That code has been used. Wait for the app to show the next one.", {
      field: "code",
    });
  return limitAttempts(platform, [[`code ${code} of ${personId}`, 1]], used);
}

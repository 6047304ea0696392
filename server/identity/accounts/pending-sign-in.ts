import { createAuthEndpoint } from "better-auth/api";
import type { PendingSignIn } from "./second-factor.ts";

/** Reads what the two-factor plugin stores between the password and the code, which it has no call for. */
export const readPendingSignIn = createAuthEndpoint.serverOnly(
  { method: "POST" },
  async ({ context, getSignedCookie }): Promise<PendingSignIn | null> => {
    const id = await getSignedCookie(context.createAuthCookie("two_factor").name, context.secret);
    if (!id) return null;
    const signIn = await context.internalAdapter.findVerificationValue(id);
    const attempts = await context.internalAdapter.findVerificationValue(`2fa-attempts-${id}`);
    return signIn && { personId: signIn.value, wrongCodes: Number(attempts?.value ?? 0) };
  },
);

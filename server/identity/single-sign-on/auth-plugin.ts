import { createAuthEndpoint } from "better-auth/api";
import { setSessionCookie } from "better-auth/cookies";
import { z } from "zod";
import { SIGN_ON_MS } from "./reach.ts";

/** Long enough to find a password and a phone at the provider. */
const ATTEMPT_SECONDS = 15 * 60;

/** A sign-in that has gone to a provider, and has yet to come back. */
const Attempt = z.object({
  tenant: z.string().optional(),
  tenantId: z.int().nullable(),
  issuer: z.string(),
  clientId: z.string(),
  next: z.string(),
  /** The person who must come back, where it was begun to go on with their account. */
  personId: z.string().optional(),
});
export type Attempt = z.infer<typeof Attempt>;

const Failure = z.object({ detail: z.string(), needsPassword: z.boolean() });
export type Failure = z.infer<typeof Failure>;

/** The parts of single sign-on that touch Better Auth's cookies and sessions. No request reaches them directly. */
export const singleSignOnPlugin = {
  id: "single-sign-on",
  schema: { session: { fields: { identityId: { type: "string", required: false, input: false } } } } as const,
  endpoints: {
    keepAttempt: createAuthEndpoint.serverOnly(
      { method: "POST", body: z.object({ secret: z.string(), attempt: Attempt }) },
      async ({ context, body: { secret, attempt }, setSignedCookie }) => {
        const { name, attributes } = context.createAuthCookie("sign_on", { maxAge: ATTEMPT_SECONDS });
        await context.internalAdapter.createVerificationValue({
          identifier: secret,
          value: JSON.stringify(attempt),
          expiresAt: new Date(Date.now() + ATTEMPT_SECONDS * 1000),
        });
        await setSignedCookie(name, secret, context.secret, attributes);
      },
    ),

    /** Gives the browser's attempt once. */
    takeAttempt: createAuthEndpoint.serverOnly({ method: "POST" }, async ({ context, getSignedCookie }) => {
      const secret = await getSignedCookie(context.createAuthCookie("sign_on").name, context.secret);
      const kept = secret && (await context.internalAdapter.consumeVerificationValue(secret));
      if (!kept || kept.expiresAt.getTime() <= Date.now()) return null;
      return { secret, attempt: Attempt.parse(JSON.parse(kept.value)) };
    }),

    openSession: createAuthEndpoint.serverOnly(
      { method: "POST", body: z.object({ userId: z.string(), identityId: z.string(), now: z.number() }) },
      async (request) => {
        const { internalAdapter } = request.context;
        const { userId, identityId, now } = request.body;
        const fields = { identityId, createdAt: new Date(now), expiresAt: new Date(now + SIGN_ON_MS) };
        const session = await internalAdapter.createSession(userId, false, fields, true);
        const user = await internalAdapter.findUserById(userId);
        if (!session || !user) throw new Error("Better Auth opened no session.");
        await setSessionCookie(request, { session, user }, false, { maxAge: SIGN_ON_MS / 1000 });
      },
    ),

    // In a cookie and not in the page's address, where anybody could write words for the sign-in page to show.
    keepFailure: createAuthEndpoint.serverOnly(
      { method: "POST", body: Failure },
      async ({ context, body, setSignedCookie }) => {
        const { name, attributes } = context.createAuthCookie("sign_on_failure", { maxAge: ATTEMPT_SECONDS });
        await setSignedCookie(name, JSON.stringify(body), context.secret, attributes);
      },
    ),

    readFailure: createAuthEndpoint.serverOnly({ method: "POST" }, async ({ context, getSignedCookie }) => {
      const kept = await getSignedCookie(context.createAuthCookie("sign_on_failure").name, context.secret);
      // Any of Better Auth's signed cookies would pass the signature check under this name, so the value's form is
      // checked too.
      return typeof kept === "string" && kept.startsWith("{") ? Failure.parse(JSON.parse(kept)) : null;
    }),
  },
};

import type { FastifyInstance, FastifyRequest } from "fastify";
import { authOf } from "../../identity/accounts/auth-of.ts";
import { limitAttempts } from "../../identity/accounts/limit-attempts.ts";
import { endOtherWaysIn } from "../../identity/accounts/reset-password.ts";
import { signInEnded, useUpCode } from "../../identity/accounts/second-factor.ts";
import { admitSession, requireOwnOrigin, requireWholeAccount } from "../../identity/accounts/sessions.ts";
import { signInLimits } from "../../identity/accounts/sign-in-limits.ts";
import { invalidInput } from "../../platform/errors.ts";
import type { Platform } from "../../platform/platform.ts";
import { jsonObjectOf } from "../http/read-body.ts";
import { authRefusal } from "./auth-refusal.ts";
import { AUTH_REQUESTS, TypedEmail } from "./auth-requests.ts";

export type AuthPath = keyof typeof AUTH_REQUESTS;

const MAX_BODY_BYTES = 2 ** 14;

/** Has Better Auth do what is asked, within our limits and rules. Gives its answer, and throws its refusal. */
async function callAuth(platform: Platform, path: AuthPath, request: FastifyRequest): Promise<Response> {
  const auth = await authOf(platform);
  const { cookie = "" } = request.headers;
  const given: { email?: unknown } = jsonObjectOf(request);
  const person = await auth.personOf(cookie);
  // Better Auth would accept any session here, even one that a tenant's provider opened, which must not change the
  // account.
  if (person && path !== "sign-in/email" && path !== "sign-out")
    requireWholeAccount(await admitSession(platform, person));
  // Between password and code there is no session yet, and Better Auth limits the account's codes.
  const account = path === "sign-in/email" ? TypedEmail.catch("").parse(given.email) : person?.email;
  const limits = path === "sign-out" ? [] : await signInLimits(platform, request.ip, account);
  const forgive = await limitAttempts(platform, limits);
  const { data: body, error } = AUTH_REQUESTS[path].safeParse(given);
  if (error) throw invalidInput(error);

  const pending = "code" in body && !person ? await auth.pendingSignInOf(cookie) : undefined;
  let giveCodeBack: (() => Promise<void>) | undefined;
  if (path === "two-factor/verify-totp" && "code" in body) {
    const personId = person?.id ?? pending?.personId;
    if (!personId) throw signInEnded();
    giveCodeBack = await useUpCode(platform, personId, body.code);
  }
  const response = await auth.call(path, cookie, body);
  if (!response.ok) {
    await giveCodeBack?.();
    throw await authRefusal(platform, response, pending);
  }
  if (path === "change-password" && person) await endOtherWaysIn(platform.prisma, person);
  await forgive();
  return response;
}

export function addAuthRoutes(http: FastifyInstance, platform: Platform): void {
  for (const path of Object.keys(AUTH_REQUESTS) as AuthPath[]) {
    http.post(`/api/auth/${path}`, { bodyLimit: MAX_BODY_BYTES }, async (request, reply) => {
      requireOwnOrigin(platform, request);
      const response = await callAuth(platform, path, request);
      return reply
        .headers({ "set-cookie": response.headers.getSetCookie(), "cache-control": "no-store" })
        .type("application/json")
        .send(await response.text());
    });
  }
}

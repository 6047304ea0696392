import type { FastifyInstance, FastifyRequest } from "fastify";
import { z } from "zod";
import { authOf } from "../../identity/accounts/auth-of.ts";
import { limitAttempts, networkOf } from "../../identity/accounts/limit-attempts.ts";
import { requireOwnOrigin } from "../../identity/accounts/sessions.ts";
import type { Platform } from "../../platform/platform.ts";
import { jsonObjectOf } from "../http/read-body.ts";

/** All of Better Auth that is served. Accounts are made, and passwords reset, by Signalbox's own links. */
const AUTH_PATHS = [
  "sign-in/email",
  "sign-out",
  "change-password",
  "two-factor/enable",
  "two-factor/disable",
  "two-factor/verify-totp",
  "two-factor/verify-backup-code",
] as const;
export type AuthPath = (typeof AUTH_PATHS)[number];

const MAX_BODY_BYTES = 2 ** 14;

/** The tightest limit is for one account from one address, so that a stranger cannot cheaply lock its owner out. */
async function limitsOf(platform: Platform, path: AuthPath, request: FastifyRequest): Promise<[string, number][]> {
  if (path === "sign-out") return [];
  const network = networkOf(request.ip);
  const account =
    path === "sign-in/email"
      ? z
          .string()
          .toLowerCase()
          .catch("")
          .parse((jsonObjectOf(request) as { email?: unknown }).email)
      : (await (await authOf(platform)).personOf(request.headers.cookie ?? ""))?.email;
  const fromNetwork: [string, number] = [`sign-in from ${network}`, 100];
  // Between password and code there is no session yet, and Better Auth limits the account's codes.
  if (account === undefined) return [fromNetwork];
  return [fromNetwork, [`sign-in from ${network} as ${account}`, 10], [`sign-in as ${account}`, 50]];
}

export function addAuthRoutes(http: FastifyInstance, platform: Platform): void {
  const { origin } = new URL(platform.config.publicUrl);
  for (const path of AUTH_PATHS) {
    http.post(`/api/auth/${path}`, { bodyLimit: MAX_BODY_BYTES }, async (request, reply) => {
      requireOwnOrigin(platform, request);
      const forgive = await limitAttempts(platform, await limitsOf(platform, path, request));
      const response = await (await authOf(platform)).handle(
        new Request(`${origin}/api/auth/${path}`, {
          method: "POST",
          headers: { origin, "content-type": "application/json", cookie: request.headers.cookie ?? "" },
          body: JSON.stringify(jsonObjectOf(request)),
        }),
      );
      if (response.ok) await forgive();
      return reply
        .code(response.status)
        .headers({ "set-cookie": response.headers.getSetCookie(), "cache-control": "no-store" })
        .type("application/json")
        .send(await response.text());
    });
  }
}

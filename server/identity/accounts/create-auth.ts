import { prismaAdapter } from "better-auth/adapters/prisma";
import { betterAuth } from "better-auth/minimal";
import { twoFactor } from "better-auth/plugins/two-factor";
import type { Platform } from "../../platform/platform.ts";
import { deriveKey } from "../../platform/secrets.ts";
import { PASSWORD_LENGTH } from "./credentials.ts";
import { digestSessionTokens } from "./digest-session-tokens.ts";

const SESSION_SECONDS = 14 * 24 * 3600;

export interface Person {
  id: string;
  email: string;
  operator: boolean;
  twoFactorEnabled: boolean;
}

export interface Auth {
  handle(request: Request): Promise<Response>;
  personOf(cookie: string): Promise<Person | undefined>;
}

export function createAuth({ config, prisma, log }: Platform): Auth {
  const auth = betterAuth({
    appName: "Signalbox",
    baseURL: new URL(config.publicUrl).origin,
    secret: deriveKey(config.secret, "sessions").toString("base64"),
    database: prismaAdapter(digestSessionTokens(prisma), { provider: "postgresql" }),
    telemetry: { enabled: false },
    // Its details can quote a query's arguments.
    logger: { log: (_level, message) => log.debug(message) },
    onAPIError: { throw: true },
    emailAndPassword: {
      enabled: true,
      disableSignUp: true,
      minPasswordLength: PASSWORD_LENGTH.min,
      maxPasswordLength: PASSWORD_LENGTH.max,
    },
    user: { additionalFields: { operator: { type: "boolean", input: false } } },
    session: { expiresIn: SESSION_SECONDS, disableSessionRefresh: true },
    verification: { storeIdentifier: "hashed" },
    // Its limits are by address alone. See limit-attempts.ts.
    rateLimit: { enabled: false },
    advanced: {
      cookiePrefix: "signalbox",
      useSecureCookies: config.publicUrl.startsWith("https:"),
      ipAddress: { disableIpTracking: true },
    },
    plugins: [twoFactor()],
  });
  return {
    handle: auth.handler,
    async personOf(cookie) {
      const { user } = (await auth.api.getSession({ headers: new Headers({ cookie }) })) ?? {};
      if (!user) return undefined;
      const { id, email, operator, twoFactorEnabled } = user;
      return { id, email, operator, twoFactorEnabled: twoFactorEnabled === true };
    },
  };
}

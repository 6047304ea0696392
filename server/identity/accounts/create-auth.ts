import { prismaAdapter } from "better-auth/adapters/prisma";
import { betterAuth } from "better-auth/minimal";
import { twoFactor } from "better-auth/plugins/two-factor";
import type { Platform } from "../../platform/platform.ts";
import { singleSignOnPlugin } from "../single-sign-on/auth-plugin.ts";
import { authKeyOf, authKeys } from "./auth-keys.ts";
import { PASSWORD_LENGTH } from "./credentials.ts";
import { digestSessionTokens } from "./digest-session-tokens.ts";
import { readPendingSignIn } from "./pending-sign-in.ts";
import type { PendingSignIn } from "./second-factor.ts";

const SESSION_SECONDS = 14 * 24 * 3600;

export interface Person {
  id: string;
  email: string;
  operator: boolean;
  twoFactorEnabled: boolean;
  emailVerified: boolean;
  /** With an identity, a provider opened it. `reachOf` says what it is good for. */
  session: { id: string; identityId?: string | null; createdAt: Date };
}

export interface Auth {
  /** Posts to one of its routes. The caller has checked the origin. */
  call(path: string, cookie: string, body: object): Promise<Response>;
  personOf(cookie: string): Promise<Person | undefined>;
  pendingSignInOf(cookie: string): Promise<PendingSignIn | undefined>;
  signOn: typeof singleSignOnPlugin.endpoints;
}

export function createAuth({ config, prisma, log, vault }: Platform): Auth {
  const { origin } = new URL(config.publicUrl);
  const auth = betterAuth({
    appName: "Signalbox",
    baseURL: origin,
    secret: authKeyOf(config.keyring.first),
    database: prismaAdapter(digestSessionTokens(prisma), { provider: "postgresql" }),
    telemetry: { enabled: false },
    // Only the message is logged, since the details can quote a query's arguments.
    logger: { log: (_level, message) => log.debug(message) },
    onAPIError: { throw: true },
    emailAndPassword: {
      enabled: true,
      disableSignUp: true,
      minPasswordLength: PASSWORD_LENGTH.min,
      // Better Auth counts UTF-16 units, of which a character can have two.
      maxPasswordLength: 2 * PASSWORD_LENGTH.max,
    },
    user: { additionalFields: { operator: { type: "boolean", input: false } } },
    session: { expiresIn: SESSION_SECONDS, disableSessionRefresh: true },
    verification: { storeIdentifier: "hashed" },
    // Better Auth's own rate limits go by IP address alone. limit-attempts.ts takes their place.
    rateLimit: { enabled: false },
    advanced: {
      cookiePrefix: "signalbox",
      useSecureCookies: config.publicUrl.startsWith("https:"),
      ipAddress: { disableIpTracking: true },
    },
    plugins: [
      // Better Auth's own option for several secrets would also sign cookies with the newest, so a rotation would sign
      // everybody out.
      { id: "keys", init: () => ({ context: { secretConfig: authKeys(vault, config.keyring.first) } }) },
      twoFactor(),
      { id: "pending-sign-in", endpoints: { readPendingSignIn } },
      singleSignOnPlugin,
    ],
  });
  return {
    signOn: auth.api,
    call(path, cookie, body) {
      const headers = { origin, cookie, "content-type": "application/json" };
      return auth.handler(
        new Request(`${origin}/api/auth/${path}`, { method: "POST", headers, body: JSON.stringify(body) }),
      );
    },
    async pendingSignInOf(cookie) {
      return (await auth.api.readPendingSignIn({ headers: new Headers({ cookie }) })) ?? undefined;
    },
    async personOf(cookie) {
      const { user, session } = (await auth.api.getSession({ headers: new Headers({ cookie }) })) ?? {};
      if (!user || !session) return undefined;
      const { id, name: email, operator, twoFactorEnabled, emailVerified } = user;
      return { id, email, operator, twoFactorEnabled: twoFactorEnabled === true, emailVerified, session };
    },
  };
}

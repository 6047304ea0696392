import { text } from "node:stream/consumers";
import { startOidcServer } from "./oidc-server.ts";

export const CLIENT = { clientId: "signalbox", clientSecret: "a-secret/of the+client" };

const SIGN_IN_PAGE = `<!doctype html><html lang="en"><title>Provider</title>
<form method="post"><label>User <input name="user"></label><button>Log in</button></form></html>`;

/**
 * A real OpenID Connect provider with a sign-in page that takes any user's name, and no password. That name is the
 * subject. Unless `claims` has an entry for it, it is also the user's verified address.
 */
export async function startIdentityProvider(redirectUris: string[], { addressInIdToken = false } = {}) {
  const claims = new Map<string, Record<string, unknown>>();
  const server = await startOidcServer({
    clients: [{ client_id: CLIENT.clientId, client_secret: CLIENT.clientSecret, redirect_uris: redirectUris }],
    claims: { email: ["email", "email_verified", "xms_edov"] },
    conformIdTokenClaims: !addressInIdToken,
    pkce: { required: () => true },
    ttl: { AccessToken: 600, Grant: 600, IdToken: 600, Interaction: 600, Session: 600 },
    findAccount: (_context, sub) => ({
      accountId: sub,
      claims: () => ({ sub, ...(claims.get(sub) ?? { email: sub, email_verified: true }) }),
    }),
    renderError(context, { error }) {
      context.body = error;
    },
  });
  const { provider } = server;
  /** Changes the JSON that the provider answers at a path, as a faulty or dishonest one would. */
  const rewrites = new Map<string, (body: Record<string, unknown>) => object>();
  provider.use(async (context, next) => {
    if (!context.path.startsWith("/interaction/")) {
      await next();
      const rewrite = rewrites.get(context.path);
      if (rewrite) context.body = rewrite(context.body as Record<string, unknown>);
    } else if (context.method === "GET") context.body = SIGN_IN_PAGE;
    else {
      const accountId = new URLSearchParams(await text(context.req)).get("user") ?? "";
      const grant = new provider.Grant({ accountId, clientId: CLIENT.clientId });
      grant.addOIDCScope("openid email");
      const result = accountId
        ? { login: { accountId }, consent: { grantId: await grant.save() } }
        : { error: "access_denied", error_description: "The user gave up" };
      context.status = 303;
      context.redirect(await provider.interactionResult(context.req, context.res, result));
    }
  });
  return Object.assign(server, { claims, rewrites });
}

export type IdentityProvider = Awaited<ReturnType<typeof startIdentityProvider>>;

import type { ServerOptions } from "node:https";
import { startOidcServer } from "./oidc-server.ts";
import type { Received } from "./receiver.ts";

export const TOKEN_SECONDS = 600;
const CLIENT = { clientId: "signal-box.1", clientSecret: "open sesame+/=&%~_:secret" };

/** An OAuth2 server with one client, which may use the client credentials grant. */
export async function startTokenServer(tls?: ServerOptions) {
  const client = { client_id: CLIENT.clientId, client_secret: CLIENT.clientSecret, scope: "orders stock" };
  const server = await startOidcServer(
    {
      clients: [{ ...client, grant_types: ["client_credentials"], redirect_uris: [], response_types: [] }],
      scopes: ["orders", "stock"],
      features: { clientCredentials: { enabled: true } },
      ttl: { ClientCredentials: TOKEN_SECONDS },
    },
    tls,
  );
  const { ClientCredentials } = server.provider;
  const issued: string[] = [];
  server.provider.on("client_credentials.saved", ({ jti }) => issued.push(jti));
  return Object.assign(server, {
    /** An endpoint's `auth`. */
    auth: { type: "oauth2" as const, tokenUrl: `${server.issuer}/token`, ...CLIENT, scope: "orders" },
    issued,
    /** Answers as an API would that asks this server about each token. */
    async protect({ headers }: Received): Promise<number> {
      const token = await ClientCredentials.find(headers.authorization?.replace(/^Bearer /, "") ?? "");
      return token?.scope === "orders" ? 200 : 401;
    },
    async revokeAll(): Promise<void> {
      for (const token of issued) await (await ClientCredentials.find(token))?.destroy();
    },
  });
}

import { createPrivateKey, generateKeyPairSync, type JsonWebKey, sign } from "node:crypto";
import { once } from "node:events";
import { createServer } from "node:http";
import { createServer as createTlsServer, type ServerOptions } from "node:https";
import { createRequire } from "node:module";
import type { AddressInfo } from "node:net";
import Provider, { type Configuration } from "oidc-provider";

/** The provider's own store, which has no types. Unless it is named, the provider prints a warning at each start. */
const { createMemoryAdapter } = createRequire(import.meta.url)("oidc-provider/lib/adapters/memory_adapter.js") as {
  createMemoryAdapter(): Configuration["adapter"];
};

let signingKey: JsonWebKey | undefined;

/** One of these servers' tokens with other claims, and a signature that is still good. */
export function withClaims(token: string, changes: object): string {
  const [header, payload = ""] = token.split(".");
  const claims = { ...JSON.parse(Buffer.from(payload, "base64url").toString()), ...changes };
  const signed = `${header}.${Buffer.from(JSON.stringify(claims)).toString("base64url")}`;
  const key = createPrivateKey({ key: signingKey as JsonWebKey, format: "jwk" });
  return `${signed}.${sign("sha256", Buffer.from(signed), key).toString("base64url")}`;
}

/** A real OpenID Connect and OAuth2 server on loopback, which keeps its state in memory. With `tls` it serves HTTPS. */
export async function startOidcServer(configuration: Configuration, tls?: ServerOptions) {
  const server = tls ? createTlsServer(tls) : createServer();
  await once(server.listen(0, "127.0.0.1"), "listening");
  const issuer = `${tls ? "https" : "http"}://127.0.0.1:${(server.address() as AddressInfo).port}`;
  signingKey ??= generateKeyPairSync("rsa", { modulusLength: 2048 }).privateKey.export({ format: "jwk" });
  const provider = new Provider(issuer, {
    adapter: createMemoryAdapter(),
    jwks: { keys: [signingKey] },
    cookies: { keys: ["a key that only tests use"] },
    ...configuration,
    features: { devInteractions: { enabled: false }, ...configuration.features },
  });
  const state = {
    issuer,
    provider,
    /** While it is true, every request is answered with 503. */
    down: false,
    requests: 0,
    [Symbol.dispose]: () => server.close().closeAllConnections(),
  };
  server.on("request", (request, response) => {
    state.requests++;
    if (state.down) response.writeHead(503).end();
    // Made for each request, so that it has whatever a test has since added with `provider.use`.
    else void provider.callback()(request, response);
  });
  return state;
}

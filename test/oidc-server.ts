import { generateKeyPairSync } from "node:crypto";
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

let signingKey: object | undefined;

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
  const handle = provider.callback();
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
    else void handle(request, response);
  });
  return state;
}

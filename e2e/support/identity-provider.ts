import { fork } from "node:child_process";
import { once } from "node:events";
import { join } from "node:path";

export interface ProviderClient {
  issuer: string;
  clientId: string;
  clientSecret: string;
}

/** Starts a real OpenID Connect provider on loopback, in a process that ends with Cypress's own. */
export async function startProvider(redirectUri: string, config: Cypress.PluginConfigOptions): Promise<ProviderClient> {
  const script = join(config.projectRoot, "..", "test", "identity-provider-process.ts");
  const [client] = await once(fork(script, [redirectUri], { env: {}, execArgv: [] }), "message");
  return client;
}

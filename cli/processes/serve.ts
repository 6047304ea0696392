import { tenantPaths } from "../../common/dashboard-paths.ts";
import { type Server, startServer } from "../../server/main.ts";
import type { Config } from "../../server/platform/config.ts";

export interface ServeTask {
  config: Config;
  listen: { host: string; port: number };
  demo: boolean;
}

async function runDemo({ services }: Server): Promise<void> {
  const { startDemo } = await import("../../server/interfaces/demo/start-demo.ts");
  const { email, password, tenant, tracedId, portalUrl } = await startDemo(services);
  const { publicUrl } = services.config;
  console.log(`The demo is running. Sign in at ${publicUrl}/sign-in
  Email     ${email}
  Password  ${password}
  A traced order is at ${tenantPaths(tenant, publicUrl).message(tracedId)}
  A customer's portal, which needs no sign-in, is at ${portalUrl}`);
}

/** Runs the server in this process, until the result is disposed of. */
export async function serve({ config, listen, demo }: ServeTask): Promise<AsyncDisposable> {
  await using running = new AsyncDisposableStack();
  const server = await startServer(config, listen);
  running.defer(server.stop);
  void server.lockedOut.then(() => process.kill(process.pid, "SIGTERM"));
  if (demo) await runDemo(server);
  return running.move();
}

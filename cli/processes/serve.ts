import { setFlagsFromString } from "node:v8";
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

function tuneHeap(): void {
  // A burst makes V8 allocate passes in the old heap for good, where each keeps its parsed body until a full collection.
  setFlagsFromString("--no-allocation-site-pretenuring");
  // Otherwise every 64 MB of buffers starts a full collection, which took a third of the CPU time with large bodies.
  setFlagsFromString("--external-memory-accounted-in-global-limit");
  // After 8 idle seconds V8 would shrink the young heap and drop compiled code, which slows the next burst.
  setFlagsFromString("--gc-memory-reducer-start-delay-ms=300000");
}

/** Runs the server in this process, until the result is disposed of. */
export async function serve({ config, listen, demo }: ServeTask): Promise<AsyncDisposable> {
  tuneHeap();
  await using running = new AsyncDisposableStack();
  const server = await startServer(config, listen);
  running.defer(server.stop);
  void server.lockedOut.then(() => process.kill(process.pid, "SIGTERM"));
  if (demo) await runDemo(server);
  return running.move();
}

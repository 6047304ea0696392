import { once } from "node:events";
import { writeFile } from "node:fs/promises";
import { type AddressInfo, createServer, isIPv6 } from "node:net";
import { setFlagsFromString } from "node:v8";
import { type Server, startServer } from "../server/main.ts";
import { type ProcessRole, readConfig } from "../server/platform/config.ts";
import { openInstallation } from "./open-installation.ts";

export interface StartOptions {
  port: number;
  host: string;
  dataDir?: string;
  role: ProcessRole;
  demo?: boolean;
}

/** Finds out before anything is started whether the port can be had, and which one 0 stands for. */
async function checkPort({ host, port }: StartOptions): Promise<number> {
  const probe = createServer().listen(port, host);
  await once(probe, "listening").catch(({ code, message }: NodeJS.ErrnoException) => {
    throw new Error(
      code === "EADDRINUSE"
        ? `Port ${port} is in use. Choose another with --port.`
        : `Cannot listen on ${host}:${port}: ${message}`,
    );
  });
  const address = probe.address() as AddressInfo;
  await once(probe.close(), "close");
  return address.port;
}

async function runDemo({ services }: Server): Promise<void> {
  const { email, password, tracedId } = await (await import("../server/interfaces/demo/start-demo.ts")).startDemo(
    services,
  );
  const { publicUrl } = services.config;
  console.log(`The demo is running. Sign in at ${publicUrl}/sign-in
  Email     ${email}
  Password  ${password}
  A traced order is at ${publicUrl}/messages/${tracedId}`);
}

function tuneHeap(): void {
  // A burst makes V8 allocate passes in the old heap for good, where each keeps its parsed body until a full collection.
  setFlagsFromString("--no-allocation-site-pretenuring");
  // Otherwise every 64 MB of buffers starts a full collection, which took a third of the CPU time with large bodies.
  setFlagsFromString("--external-memory-accounted-in-global-limit");
  // After 8 idle seconds V8 would shrink the young heap and drop compiled code, which slows the next burst.
  setFlagsFromString("--gc-memory-reducer-start-delay-ms=300000");
}

export async function start(options: StartOptions): Promise<void> {
  const { host, role } = options;
  tuneHeap();
  const port = await checkPort(options);
  const shownHost = host === "0.0.0.0" || host === "::" ? "localhost" : isIPv6(host) ? `[${host}]` : host;
  const asked = Promise.race([once(process, "SIGTERM"), once(process, "SIGINT")]);
  await using installation = await openInstallation(options.dataDir, console.error);
  const config = readConfig({ ...installation, role, localUrl: `http://${shownHost}:${port}` }, process.env);
  const server = await startServer(config, { host, port });
  if (role !== "worker") await writeFile(installation.urlFile, config.publicUrl);
  try {
    if (options.demo) await runDemo(server);
    console.log(`Signalbox is ready at ${config.publicUrl}`);
    await asked;
    console.error("Stopping. Calls that are under way may finish first.");
  } finally {
    await server.stop();
  }
}

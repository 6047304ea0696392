import { once } from "node:events";
import { writeFile } from "node:fs/promises";
import { type AddressInfo, createServer, isIPv6 } from "node:net";
import { type ProcessRole, readConfig } from "../server/platform/config.ts";
import { openInstallation } from "./open-installation.ts";
import { chooseProcessCount, measureCapacity } from "./processes/process-count.ts";
import { Supervisor } from "./processes/supervisor.ts";

export interface StartOptions {
  port: number;
  host: string;
  dataDir?: string;
  role: ProcessRole;
  processes?: number;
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

export async function start(options: StartOptions): Promise<void> {
  const { host, role, demo = false } = options;
  const port = await checkPort(options);
  const shownHost = host === "0.0.0.0" || host === "::" ? "localhost" : isIPv6(host) ? `[${host}]` : host;
  const asked = Promise.race([once(process, "SIGTERM"), once(process, "SIGINT")]);
  await using installation = await openInstallation(options.dataDir, console.error);
  const config = readConfig({ ...installation, role, localUrl: `http://${shownHost}:${port}` }, process.env);
  const count = chooseProcessCount(options.processes, await measureCapacity(config.databaseUrl));
  const task = { config, listen: { host, port }, demo };
  // A process that only supervises does not load the server.
  await using _running =
    count === 1 ? await (await import("./processes/serve.ts")).serve(task) : await Supervisor.start(task, count);
  if (role !== "worker") await writeFile(installation.urlFile, config.publicUrl);
  console.log(`Signalbox is ready at ${config.publicUrl}`);
  await asked;
  console.error("Stopping. Calls that are under way may finish first.");
}

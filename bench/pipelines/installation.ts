import { execFile } from "node:child_process";
import { join } from "node:path";
import { promisify } from "node:util";
import { freePort } from "../machine/listen.ts";
import { type Running, startProcess } from "../machine/start-process.ts";
import { temporaryFolder } from "../machine/temporary-folder.ts";
import type { Processes } from "./pipeline.ts";
import { startPostgres } from "./start-postgres.ts";
import { Tenant } from "./tenant.ts";

export const COMMAND = join(import.meta.dirname, "../../cli/signalbox.ts");

type Role = "all" | "web";

export interface Installation {
  port: number;
  url: string;
  folder: string;
  databaseVersion: string;
  /** Kept up to date across restarts. */
  processes: Processes;
  /** Restarts the server if it runs in another role. The database stays up, as a peer's store does. */
  runAs(role: Role): Promise<void>;
  createTenant(name: string): Promise<Tenant>;
}

/** Signalbox as shipped, driven only through its command line and REST. */
export async function startInstallation(
  resources: AsyncDisposableStack,
  profileFolder?: string,
): Promise<Installation> {
  const folder = await temporaryFolder(resources);
  const database = await startPostgres(resources, folder);
  const port = await freePort();
  const url = `http://127.0.0.1:${port}`;
  const env = { DATABASE_URL: database.url, SIGNALBOX_ALLOW_NETWORKS: "127.0.0.0/8" };
  const dataDirectory = ["--data-dir", join(folder, "signalbox")];
  const profiling = profileFolder ? ["--cpu-prof", `--cpu-prof-dir=${profileFolder}`] : [];
  const isReady = (): Promise<boolean> =>
    fetch(`${url}/readyz`)
      .then((response) => response.ok)
      .catch(() => false);
  let running: (Running & { role: Role }) | undefined;

  const installation: Installation = {
    port,
    url,
    folder,
    databaseVersion: database.version,
    processes: { front: [], store: [database.pid] },
    async runAs(role: Role): Promise<void> {
      if (running?.role === role) return;
      await running?.stop();
      const args = [...profiling, COMMAND, "start", "--port", String(port), "--role", role, ...dataDirectory];
      running = { ...(await startProcess(resources, { command: process.execPath, args, env, folder, isReady })), role };
      installation.processes.front = [running.pid];
    },
    async createTenant(name: string): Promise<Tenant> {
      const args = [COMMAND, "admin", "create-tenant", name, "--json", ...dataDirectory];
      const { stdout } = await promisify(execFile)(process.execPath, args, { env: { ...process.env, ...env } });
      return new Tenant(resources, installation, JSON.parse(stdout).token);
    },
  };
  await installation.runAs("all");
  return installation;
}

import { execFile } from "node:child_process";
import { join, resolve } from "node:path";
import { promisify } from "node:util";
import { trustingReceivers } from "../load/certificate.ts";
import { freePort } from "../machine/listen.ts";
import { type Running, startProcess } from "../machine/start-process.ts";
import { temporaryFolder } from "../machine/temporary-folder.ts";
import type { Processes } from "./pipeline.ts";
import { startPostgres } from "./start-postgres.ts";
import { Tenant } from "./tenant.ts";

const COMMAND_IN_CHECKOUT = "cli/signalbox.ts";
export const COMMAND = join(import.meta.dirname, "../..", COMMAND_IN_CHECKOUT);

type Role = "all" | "web";

export interface Layout {
  /** Of the processes behind the port. By default there is one, which does everything. */
  role?: Role;
  processes?: number;
  /** Another checkout to run instead of this one. */
  checkout?: string;
  postgresSettings?: Record<string, number>;
  profileFolder?: string;
}

export interface Installation {
  port: number;
  url: string;
  folder: string;
  databaseUrl: string;
  databaseVersion: string;
  /** Kept up to date across restarts. */
  processes: Processes;
  /** Restarts the server if it runs in another role. The database stays up, as a peer's store does. */
  runAs(role: Role): Promise<void>;
  /** Gives its process id. */
  addWorker(): Promise<number>;
  createTenant(name: string): Promise<Tenant>;
}

/** Signalbox as shipped, driven only through its command line and REST. */
export async function startInstallation(resources: AsyncDisposableStack, layout: Layout = {}): Promise<Installation> {
  const { checkout, profileFolder } = layout;
  const command = checkout ? resolve(checkout, COMMAND_IN_CHECKOUT) : COMMAND;
  const folder = await temporaryFolder(resources);
  const database = await startPostgres(resources, folder, layout.postgresSettings);
  const port = await freePort();
  const settings = {
    ...(await trustingReceivers(folder)),
    DATABASE_URL: database.url,
    SIGNALBOX_ALLOW_NETWORKS: "127.0.0.0/8",
    SIGNALBOX_ALLOW_CUSTOMER_NETWORKS: "127.0.0.0/8",
  };
  const dataDirectory = ["--data-dir", join(folder, "signalbox")];
  const profiling = profileFolder ? ["--cpu-prof", `--cpu-prof-dir=${profileFolder}`] : [];
  const workers: number[] = [];
  let running: (Running & { role: Role }) | undefined;

  function start(role: Role | "worker", on: number, processes = 1): Promise<Running> {
    const args = [...profiling, command, "start", "--port", String(on), "--role", role, ...dataDirectory];
    // Not as an option, which an older checkout would refuse.
    const env = { ...settings, SIGNALBOX_PROCESSES: String(processes) };
    const isReady = (said: string): boolean => said.includes("is ready at");
    return startProcess(resources, { command: process.execPath, args, env, folder, isReady });
  }

  const installation: Installation = {
    port,
    url: `http://127.0.0.1:${port}`,
    folder,
    databaseUrl: database.url,
    databaseVersion: database.version,
    processes: { front: [], store: [database.pid] },
    async runAs(role: Role): Promise<void> {
      if (running?.role === role) return;
      await running?.stop();
      running = { ...(await start(role, port, layout.processes)), role };
      installation.processes.front = [running.pid, ...workers];
    },
    async addWorker(): Promise<number> {
      const { pid } = await start("worker", await freePort());
      workers.push(pid);
      installation.processes.front.push(pid);
      return pid;
    },
    async createTenant(name: string): Promise<Tenant> {
      const args = [command, "admin", "create-tenant", name, "--json", ...dataDirectory];
      const { stdout } = await promisify(execFile)(process.execPath, args, { env: { ...process.env, ...settings } });
      return new Tenant(resources, installation, JSON.parse(stdout).token);
    },
  };
  await installation.runAs(layout.role ?? "all");
  return installation;
}

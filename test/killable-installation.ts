import { type ChildProcess, execFile, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { promisify } from "node:util";
import { freePort } from "./free-port.ts";
import { Receiver } from "./receiver.ts";
import { TenantClient } from "./tenant-client.ts";
import { createDatabase } from "./test-database.ts";

const COMMAND = join(import.meta.dirname, "../cli/signalbox.ts");

/** A server in a process of its own, with its own database and secret, and one tenant. */
export async function startInstallation(extraEnv: Record<string, string> = {}) {
  const [database, port, folder] = await Promise.all([
    createDatabase(),
    freePort(),
    mkdtemp(join(tmpdir(), "signalbox-")),
  ]);
  const settings = {
    SIGNALBOX_DATA_DIR: folder,
    SIGNALBOX_ALLOW_NETWORKS: "127.0.0.0/8",
    SIGNALBOX_LOG_LEVEL: "error",
  };
  const env = { ...process.env, ...settings, ...extraEnv, DATABASE_URL: database.url };
  let server: ChildProcess | undefined;

  const start = async () => {
    const child = spawn(process.execPath, [COMMAND, "start", "--port", `${port}`], {
      env,
      stdio: ["ignore", "pipe", "inherit"],
    });
    server = child;
    for await (const line of createInterface(child.stdout)) if (line.includes("is ready")) return;
    throw new Error("The server ended before it was ready.");
  };
  const kill = async () => {
    if (server?.kill("SIGKILL")) await once(server, "exit");
  };
  const { stdout } = await promisify(execFile)(
    process.execPath,
    [COMMAND, "admin", "create-tenant", "acme", "--json"],
    { env },
  );
  await start();
  return {
    port,
    tenant: new TenantClient(() => `http://127.0.0.1:${port}`, JSON.parse(stdout).token, new Receiver()),
    crash: () => kill().then(start),
    async [Symbol.asyncDispose]() {
      await using _database = database;
      await kill();
      await rm(folder, { recursive: true });
    },
  };
}

import { execFile } from "node:child_process";
import { promisify } from "node:util";
import pg from "pg";
import { type Running, startProcess } from "../machine/start-process.ts";
import { temporaryFolder } from "../machine/temporary-folder.ts";
import { COMMAND } from "./installation.ts";
import { startPostgres } from "./start-postgres.ts";
import type { Tenant } from "./tenant.ts";

export interface Application {
  pool: pg.Pool;
  /** Of its PostgreSQL. */
  pid: number;
  /** For `signalbox outbox`. */
  env: NodeJS.ProcessEnv;
  startRelay(): Promise<Running>;
}

/** An application's database, on a PostgreSQL of its own, with an outbox for the tenant. */
export async function startApplication(resources: AsyncDisposableStack, tenant: Tenant): Promise<Application> {
  const folder = await temporaryFolder(resources);
  const { url, pid } = await startPostgres(resources, folder);
  const env = {
    SIGNALBOX_OUTBOX_DATABASE_URL: url,
    SIGNALBOX_URL: tenant.installation.url,
    SIGNALBOX_TOKEN: tenant.token,
  };
  await promisify(execFile)(process.execPath, [COMMAND, "outbox", "install"], { env: { ...process.env, ...env } });
  const pool = new pg.Pool({ connectionString: url, max: 20, idleTimeoutMillis: 0 }).on("error", () => undefined);
  resources.defer(() => pool.end());
  const isReady = (said: string): boolean => said.includes("Relaying");
  const args = [COMMAND, "outbox", "relay"];
  return {
    pool,
    pid,
    env,
    startRelay: () => startProcess(resources, { command: process.execPath, args, env, folder, isReady }),
  };
}

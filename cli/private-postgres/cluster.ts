import type { ChildProcess } from "node:child_process";
import { once } from "node:events";
import { existsSync } from "node:fs";
import { mkdir, mkdtemp, readFile, rename, rm } from "node:fs/promises";
import { join } from "node:path";
import { clusterName } from "./cluster-processes.ts";
import { findPostgres } from "./find-postgres.ts";
import { spawnPostgres } from "./spawn-postgres.ts";

export const SUPERUSER = "signalbox";

export type Cluster = { binDirectory: string; cluster: string; log: string };
export type Settings = Record<string, string | number>;

const QUEUE_SETTINGS: Settings = {
  // The only way in is a socket inside the cluster's folder, which is closed to other users.
  listen_addresses: "",
  unix_socket_directories: ".",
  unix_socket_permissions: "0700",
  port: 5432,
  fsync: "on",
  // On macOS fsync leaves data in the drive's cache, and only this method writes it out.
  ...(process.platform === "darwin" && { wal_sync_method: "fsync_writethrough" }),
  max_connections: 200,
  shared_buffers: "256MB",
  // Queue rows are short-lived: rare checkpoints write few of them, and frequent vacuums keep their tables small.
  max_wal_size: "4GB",
  checkpoint_timeout: "15min",
  autovacuum_naptime: "5s",
  autovacuum_vacuum_cost_limit: 2000,
  random_page_cost: 1.1,
  // Compiling costs more than any of our short statements takes.
  jit: "off",
  log_checkpoints: "off",
};

/** The cluster in a data directory, created if there is none, with the programs that can run it. */
export async function provideCluster(dataDirectory: string, onProgress?: (line: string) => void): Promise<Cluster> {
  const cluster = join(dataDirectory, "postgres");
  const log = join(dataDirectory, "postgres.log");
  if (!existsSync(cluster)) {
    const binDirectory = await findPostgres(undefined, onProgress);
    onProgress?.(`Creating a private PostgreSQL database in ${cluster}`);
    await mkdir(dataDirectory, { recursive: true, mode: 0o700 });
    await createCluster({ binDirectory, cluster, log });
  }
  const major = Number.parseInt(await readFile(join(cluster, "PG_VERSION"), "utf8"), 10);
  return { binDirectory: await findPostgres(major, onProgress), cluster, log };
}

/** Made beside its place and moved in whole, so an interrupted or concurrent first start leaves no half cluster. */
async function createCluster(target: Cluster): Promise<void> {
  const draft = await mkdtemp(`${target.cluster}-draft-`);
  const characters = process.platform === "darwin" ? "en_US.UTF-8" : "C.UTF-8";
  const args = ["-U", SUPERUSER, "--auth=trust", "--encoding=UTF8", "--locale=C", `--lc-ctype=${characters}`];
  try {
    const [code] = await once(await spawnPostgres("initdb", args, { ...target, cluster: draft }), "exit");
    if (code !== 0) throw await failure("could not create its database", target);
    await rename(draft, target.cluster);
  } catch (error) {
    if (!existsSync(target.cluster)) throw error;
  } finally {
    await rm(draft, { recursive: true, force: true });
  }
}

export function spawnServer(target: Cluster, settings: Settings): Promise<ChildProcess> {
  const all = { ...QUEUE_SETTINGS, ...settings, cluster_name: clusterName(target.cluster) };
  const args = Object.entries(all).flatMap(([name, value]) => ["-c", `${name}=${value}`]);
  return spawnPostgres("postgres", args, target);
}

/** One line, with PostgreSQL's own last complaint. */
export async function failure(what: string, { log }: Cluster): Promise<Error> {
  const complaints = (await readFile(log, "utf8")).matchAll(/(?:FATAL|PANIC|error): +(.+)/g);
  return new Error(`PostgreSQL ${what}: ${[...complaints].at(-1)?.[1] ?? "it gave no reason"} (see ${log}).`);
}

import type { ChildProcess } from "node:child_process";
import { resolve } from "node:path";
import { setTimeout } from "node:timers/promises";
import pg from "pg";
import { type Cluster, failure, provideCluster, type Settings, SUPERUSER, spawnServer } from "./cluster.ts";
import { clearRemains, findPostmaster, signal } from "./cluster-processes.ts";
import { openSocketDirectory } from "./socket-directory.ts";

type Options = { dataDirectory: string; settings?: Settings; onProgress?: (line: string) => void };
type PrivatePostgres = { url: string; binDirectory: string; stop(): Promise<void> };

/**
 * Each process that uses the cluster shares this advisory lock on a connection of its own. The lock dies with its
 * process, so whoever can take it exclusively is the last user, and stops the server.
 */
const USERS_LOCK = "1397313112, 1";
/** A killed server's backends take a moment to release its shared memory, and another process may win the start. */
const MOST_STARTS = 5;
const POLL_MS = 50;
const RESTART_PAUSE_MS = 2000;
/** No socket, no listener, a dropped connection, or a server that is shutting down, has crashed or is recovering. */
const NOT_UP = new Set([undefined, "ENOENT", "ECONNREFUSED", "ECONNRESET", "EPIPE", "57P01", "57P02", "57P03"]);

/** Runs the data directory's own PostgreSQL, or joins it if it runs already, and keeps it up until `stop`. */
export async function startPrivatePostgres(options: Options): Promise<PrivatePostgres> {
  const target = await provideCluster(resolve(options.dataDirectory), options.onProgress);
  const socket = await openSocketDirectory(target.cluster);
  const url = `postgresql://${SUPERUSER}@localhost:${options.settings?.port ?? 5432}/postgres?host=${encodeURIComponent(socket.path)}`;
  let stopping: Promise<void> | undefined;
  let membership = enter();

  async function enter(): Promise<pg.Client | undefined> {
    const client = await joinOrStart(url, target, options.settings ?? {});
    client.once("end", () => {
      if (!stopping) membership = reenter();
    });
    return client;
  }

  async function reenter(): Promise<pg.Client | undefined> {
    options.onProgress?.("PostgreSQL has stopped: starting it again");
    while (!stopping) {
      try {
        return await enter();
      } catch (error) {
        options.onProgress?.((error as Error).message);
        await setTimeout(RESTART_PAUSE_MS);
      }
    }
    return undefined;
  }

  async function stop(): Promise<void> {
    const client = await membership;
    if (client) await leave(client, target);
    await socket.close();
  }

  await membership.catch(async (error: unknown) => {
    await socket.close();
    throw error;
  });
  return { url, binDirectory: target.binDirectory, stop: () => (stopping ??= stop()) };
}

async function joinOrStart(url: string, target: Cluster, settings: Settings): Promise<pg.Client> {
  let server: ChildProcess | undefined;
  for (let starts = 0; ; await setTimeout(POLL_MS)) {
    const client = await join(url);
    if (client) return client;
    if (server?.exitCode === null && server.signalCode === null) continue;
    if (!(await clearRemains(target.cluster))) continue;
    if (starts === MOST_STARTS) throw await failure("could not start", target);
    await setTimeout(starts++ * 2 * POLL_MS);
    server = await spawnServer(target, settings);
    server.on("error", () => {}).unref();
  }
}

async function join(url: string): Promise<pg.Client | undefined> {
  const client = new pg.Client({ connectionString: url, ssl: false });
  // A lost connection is handled where it ends.
  client.on("error", () => {});
  try {
    await client.connect();
    await client.query(`SELECT pg_advisory_lock_shared(${USERS_LOCK})`);
    return client;
  } catch (error) {
    await client.end();
    if (NOT_UP.has((error as NodeJS.ErrnoException).code)) return undefined;
    throw new Error(`Cannot connect to the private PostgreSQL: ${(error as Error).message}.`, { cause: error });
  }
}

async function leave(client: pg.Client, { cluster }: Cluster): Promise<void> {
  const isLast = await isLastUser(client);
  const postmaster = isLast ? await findPostmaster(cluster) : undefined;
  if (postmaster) {
    // SIGINT is PostgreSQL's fast, clean shutdown. The lock is kept meanwhile, so no one joins a server that is going.
    signal(postmaster, "SIGINT");
    while ((await findPostmaster(cluster)) === postmaster) await setTimeout(POLL_MS);
  }
  await client.end();
}

async function isLastUser(client: pg.Client): Promise<boolean> {
  try {
    // Released first, or two users that leave together would each leave the stopping to the other.
    await client.query(`SELECT pg_advisory_unlock_shared(${USERS_LOCK})`);
    const { rows } = await client.query<{ last: boolean }>(`SELECT pg_try_advisory_lock(${USERS_LOCK}) AS last`);
    return rows[0]?.last === true;
  } catch {
    return false;
  }
}

import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import pg from "pg";
import { chance, pick } from "./random.ts";
import type { ServerProcess, Site } from "./server-process.ts";

export interface Fault {
  kind: string;
  /** Whether it can keep a worker from committing a call's result, and so excuses a repeat of that call. */
  excuses: boolean;
  from: number;
  until: number;
}

/** How long a process takes to find out that its connections carry nothing. */
const STALL_NOTICED_MS = 7000;

async function restartPostgres({ dataDirectory, databaseUrl }: Site): Promise<void> {
  const [pid] = (await readFile(join(dataDirectory, "postgres", "postmaster.pid"), "utf8")).split("\n");
  // Immediate mode. The process that owns the cluster, which is this one, starts it again.
  process.kill(Number(pid), "SIGQUIT");
  for (let up = false; !up; ) {
    await sleep(200);
    const client = new pg.Client(databaseUrl).on("error", () => undefined);
    up = await client.connect().then(
      () => true,
      () => false,
    );
    await client.end();
  }
}

async function freeze(server: ServerProcess, milliseconds: number): Promise<void> {
  server.signal("SIGSTOP");
  await sleep(milliseconds);
  server.signal("SIGCONT");
}

const kinds: [name: string, weight: number, cause: (server: ServerProcess, site: Site) => Promise<unknown>][] = [
  ["kill", 12, (server) => server.end("SIGKILL").then(() => server.start())],
  ["stop", 3, (server) => server.end("SIGTERM").then(() => server.start())],
  ["short freeze", 6, (server) => freeze(server, 1000)],
  ["long freeze", 1, (server) => freeze(server, 14_000)],
  ["cut", 10, async (server) => server.proxy.cut()],
  ["stall", 3, async (server) => sleep(STALL_NOTICED_MS, server.proxy.stall())],
  ["PostgreSQL restart", 3, (_server, site) => restartPostgres(site)],
];
const weighted = kinds.flatMap((kind) => Array.from({ length: kind[1] }, () => kind));

/** Causes the seed's fault of this number, and returns once it is over. */
export async function causeFault(seed: number, number: number, servers: ServerProcess[], site: Site): Promise<Fault> {
  const [kind, , cause] = pick(weighted, chance(seed, "kind", number));
  const server = pick(servers, chance(seed, "victim", number));
  const from = performance.now();
  await cause(server, site);
  const ofDatabase = kind === "PostgreSQL restart";
  const excuses = ofDatabase || (server.role === "worker" && kind !== "stop");
  return { kind: ofDatabase ? kind : `${kind} of a ${server.role} process`, excuses, from, until: performance.now() };
}

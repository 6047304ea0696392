import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { chance, pick } from "./random.ts";
import type { ServerProcess } from "./server-process.ts";
import { execute, type Site } from "./site.ts";

/** How long a process takes to find out that its connections carry nothing. */
const STALL_NOTICED_MS = 7000;

/** Notes what `strike` does as an incident that lasts until it returns. */
export async function asIncident<Result>(
  site: Site,
  incident: { cause: string; pid?: number },
  strike: () => Result | Promise<Result>,
): Promise<Result> {
  const from = Date.now();
  const result = await strike();
  site.incidents.push({ ...incident, from, until: Date.now() });
  return result;
}

export function kill(server: ServerProcess, site: Site): Promise<void> {
  // It has no end, because a call that the process had sent can reach a busy receiver at any time afterwards.
  site.incidents.push({ cause: "a kill", pid: server.pid, from: Date.now(), until: Number.POSITIVE_INFINITY });
  return server.end("SIGKILL");
}

/** No incident: it excuses a repeat only through the timeout or the lost lane that it causes. */
export function freeze<Result>(server: ServerProcess, meanwhile: () => Promise<Result>): Promise<Result> {
  server.signal("SIGSTOP");
  return meanwhile().finally(() => server.signal("SIGCONT"));
}

async function restartPostgres({ database }: Site): Promise<void> {
  const [pid] = (await readFile(join(database.folder, "postgres", "postmaster.pid"), "utf8")).split("\n");
  // Immediate mode. The process that owns the cluster, which is this one, starts it again.
  process.kill(Number(pid), "SIGQUIT");
  for (let up = false; !up; ) {
    await sleep(200);
    up = await execute(database, "select").then(
      () => true,
      () => false,
    );
  }
}

const cut = (server: ServerProcess, site: Site): Promise<void> =>
  asIncident(site, { cause: "a cut", pid: server.pid }, server.proxy.cut);
const stall = (server: ServerProcess, site: Site): Promise<void> =>
  asIncident(site, { cause: "a stall", pid: server.pid }, () => sleep(STALL_NOTICED_MS, server.proxy.stall()));

const RESTART = "PostgreSQL restart";
const kinds: [name: string, weight: number, cause: (server: ServerProcess, site: Site) => Promise<unknown>][] = [
  ["kill", 12, (server, site) => kill(server, site).then(() => server.start())],
  // No incident: a process that is asked to stop records all that it has begun.
  ["stop", 3, (server) => server.end("SIGTERM").then(() => server.start())],
  ["short freeze", 6, (server) => freeze(server, () => sleep(1000))],
  ["long freeze", 1, (server) => freeze(server, () => sleep(14_000))],
  ["cut", 10, cut],
  ["stall", 3, stall],
  [RESTART, 3, (_server, site) => asIncident(site, { cause: `a ${RESTART}` }, () => restartPostgres(site))],
];
const weighted = kinds.flatMap((kind) => Array.from({ length: kind[1] }, () => kind));

/** Causes the seed's fault of this number, and names it once it is over. */
export async function causeFault(seed: number, number: number, servers: ServerProcess[], site: Site): Promise<string> {
  const [kind, , cause] = pick(weighted, chance(seed, "kind", number));
  const server = pick(servers, chance(seed, "victim", number));
  await cause(server, site);
  return kind === RESTART ? kind : `${kind} of a ${server.role} process`;
}

import { execFile } from "node:child_process";
import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { promisify } from "node:util";
import { Signalbox, type SignalboxError } from "../../client/index.ts";
import { temporaryFolder } from "../machine/temporary-folder.ts";
import { type Account, describeNumbers } from "./account.ts";
import type { Changes } from "./changes.ts";
import { asIncident, kill } from "./faults.ts";
import type { Pace } from "./pace.ts";
import { ServerProcess } from "./server-process.ts";
import { type Database, execute, FAILOVER, type Site, startDatabase } from "./site.ts";
import type { Traffic } from "./traffic.ts";

/** The standby misses at least this much. */
const LAG_MS = 1500;
/** The servers count as hung if they have done no work this long after the switch. */
const PATIENCE_MS = 60_000;

export interface Scene {
  resources: AsyncDisposableStack;
  site: Site;
  servers: ServerProcess[];
  accounts: Account[];
  traffic: Traffic;
  changes: Changes;
  token: string;
}

/** A standby that has all that was committed before this call, and follows the primary no further once it returns. */
async function promoteStandby(resources: AsyncDisposableStack, primary: Database): Promise<Database> {
  const folder = await temporaryFolder(resources);
  const cluster = join(folder, "postgres");
  const options = ["--dbname", primary.url, "--pgdata", cluster, "--checkpoint=fast", "--no-sync", "--no-manifest"];
  await promisify(execFile)(join(primary.binDirectory, "pg_basebackup"), options);
  await writeFile(join(cluster, "standby.signal"), "");
  const standby = await startDatabase(resources, folder);
  await execute(standby, "select pg_promote(wait_seconds => 600)");
  return standby;
}

/**
 * One producer's puts commit in order, so the standby lacks all from some number on. Only what it lacks before any
 * worker has touched it is forgiven, and nothing that was acknowledged before it was copied.
 */
async function findLost(standby: Signalbox, account: Account, safe: number): Promise<number[]> {
  const has = (number: number): Promise<boolean> =>
    standby.api.browsing.get.query({ id: `${account.ids[number]}` }).then(
      () => true,
      (error: SignalboxError) => (error.code === "not_found" ? false : Promise.reject(error)),
    );
  let [first, end] = [safe, account.acknowledged];
  while (first < end) {
    const middle = (first + end) >> 1;
    if (await has(middle)) first = middle + 1;
    else end = middle;
  }
  return [...account.ids.keys().drop(first)];
}

async function within(patienceMs: number, works: () => Promise<unknown>): Promise<boolean> {
  for (const end = Date.now() + patienceMs; Date.now() < end; await sleep(200)) if (await works()) return true;
  return false;
}

/** No process is restarted and no setting is changed meanwhile, since either might hide a cache that is wrong. */
async function findHang({ servers, traffic }: Scene): Promise<string | undefined> {
  for (const { url } of servers.filter(({ role }) => role === "web")) {
    const put = (): Promise<unknown> => traffic.tryOnce(url, "POST", "queues/probe/messages", {});
    if (!(await within(PATIENCE_MS, put))) return "a web process accepted no put";
  }
  const handled = async (): Promise<boolean> =>
    (await traffic.send<{ depth: number }>("GET", "queues/probe"))?.depth === 0;
  return (await within(PATIENCE_MS, handled)) ? undefined : "no worker ran a trigger";
}

/** Makes the queue with which a failover tests that the servers work. */
export async function defineProbe(tenant: Signalbox): Promise<void> {
  await tenant.request("PUT", "/v1/queues/probe", {});
  await tenant.request("PUT", "/v1/triggers/probe", { queue: "probe", unmatched: "discard" });
}

/** Puts a standby that lags in the primary's place, under load. Says which acknowledged messages that lost. */
export async function failOver(scene: Scene, pace: Pace): Promise<string> {
  const { resources, site, servers, accounts, traffic, changes, token } = scene;
  const safe = accounts.map(({ acknowledged }) => acknowledged);
  const losses: string[] = [];
  await asIncident(site, { cause: FAILOVER }, async () => {
    const standby = await promoteStandby(resources, site.database);
    await traffic.send("PATCH", "queues/probe", { description: `A change that the standby misses, at ${Date.now()}` });
    pace.allowSeconds(LAG_MS / 1000);
    await sleep(LAG_MS);
    await changes.stop();

    site.fenced = true;
    for (const { proxy } of servers) proxy.cut();
    await site.database.stop();
    await traffic.settle();
    await using inspection = new AsyncDisposableStack();
    const inspector = await ServerProcess.create(inspection, { ...site, database: standby, fenced: false }, "web");
    await inspector.start();
    for (const [index, account] of accounts.entries()) {
      const lost = await findLost(new Signalbox({ url: inspector.url, token }), account, safe[index] ?? 0);
      for (const number of lost) account.lost.add(number);
      if (lost.length > 0) losses.push(`${account.stream.name} ${describeNumbers(lost)}`);
    }
    site.replaced.push(site.database);
    Object.assign(site, { database: standby, fenced: false });
  });

  const hang = await findHang(scene);
  if (hang) {
    site.complaints.push(`After a failover, ${hang} in ${PATIENCE_MS / 1000} s. All were restarted, to go on.`);
    await Promise.all(servers.map((server) => kill(server, site).then(() => server.start())));
  }
  return losses.join("; ") || "nothing";
}

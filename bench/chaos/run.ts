import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import pg from "pg";
import { Signalbox } from "../../client/index.ts";
import { temporaryFolder } from "../machine/temporary-folder.ts";
import { Account, withSubscribers } from "./account.ts";
import { ACKNOWLEDGEMENTS } from "./acknowledgements.ts";
import { Changes } from "./changes.ts";
import { runDrills } from "./drills.ts";
import { defineProbe, failOver, type Scene } from "./failover.ts";
import { causeFault } from "./faults.ts";
import { logLostLanes, readLostLanes } from "./lost-lanes.ts";
import { readOptions } from "./options.ts";
import { Pace } from "./pace.ts";
import { Programs } from "./programs.ts";
import { startReceiver } from "./receiver.ts";
import { DEAD_LETTERS, reconcile } from "./reconcile.ts";
import { ServerProcess } from "./server-process.ts";
import { admin, type Site, startDatabase } from "./site.ts";
import { defineStreams, webhooksAt } from "./streams.ts";
import { topicStream } from "./topic.ts";
import { Traffic } from "./traffic.ts";

/** Messages a second before the faults begin. */
const DRILL_RATE = 2000;
const PAUSE_MS = 500;
/** Before the first fault and every tenth, so that changes of settings also meet an engine that is running freely. */
const CALM_MS = 6000;
/** The run gives up once nothing has arrived for this long. It is more than the trigger interval. */
const PATIENCE_MS = 90_000;

const { seed, ...wanted } = readOptions();

function tally(counts: Iterable<[string, number]>): string {
  return Array.from(counts, ([name, count]) => `${count} × ${name}`).join(", ") || "none";
}

type Depth = { name: string; depth: number };

/** Gives the queues that still hold messages which should have gone. */
async function waitForRest({ accounts, traffic, changes }: Scene): Promise<string[]> {
  for (let least = Number.POSITIVE_INFINITY, since = Date.now(); ; await sleep(500)) {
    await changes.restore();
    const { queues = [] } = (await traffic.send<{ queues: Depth[] }>("GET", "queues?limit=100")) ?? {};
    const topic = (await traffic.send<Depth>("GET", `queues/${topicStream.name}`)) ?? [];
    const held = queues
      .concat(topic)
      .filter(
        ({ name, depth }) => depth && !name.startsWith("copy-") && ![DEAD_LETTERS, ACKNOWLEDGEMENTS].includes(name),
      );
    // What has expired is counted later, among the dead letters.
    const missing = withSubscribers(accounts)
      .filter(({ stream }) => !stream.ttlSeconds)
      .flatMap((account) => account.missing());
    const left = held.reduce((sum, { depth }) => sum + depth, missing.length);
    if (left < least) [least, since] = [left, Date.now()];
    if (left === 0 || Date.now() - since > PATIENCE_MS)
      return held.map(({ name, depth }) => `${name} still holds ${depth}`);
  }
}

async function run(): Promise<string[]> {
  await using resources = new AsyncDisposableStack();
  const folder = await temporaryFolder(resources);
  const dataDirectory = join(folder, "data");
  // Databases are stopped after the processes that use them, also those that a failover starts later.
  const databases = resources.use(new AsyncDisposableStack());
  const database = await startDatabase(databases, dataDirectory);
  const site: Site = { dataDirectory, database, replaced: [], fenced: false, incidents: [], complaints: [] };
  const [token, farToken] = [
    JSON.parse(await admin(site, "create-tenant", "near")).token,
    JSON.parse(await admin(site, "create-tenant", "far")).token,
  ];
  await logLostLanes(site);
  const create = (role: "web" | "worker"): Promise<ServerProcess> => ServerProcess.create(resources, site, role);
  const servers = await Promise.all([create("web"), create("web"), create("worker"), create("worker")]);
  const [web, otherWeb, worker, otherWorker] = servers;
  await Promise.all([web, otherWeb, worker, ...(wanted.drills ? [] : [otherWorker])].map((server) => server.start()));

  const accounts = wanted.streams.map((stream) => new Account(stream));
  const everyAccount = withSubscribers(accounts);
  const receiver = await startReceiver(resources, new Map(everyAccount.map((it) => [it.stream.name, it])), seed);
  const webhookAt = webhooksAt(receiver.url);
  const tenants = {
    near: new Signalbox({ url: web.url, token }),
    far: new Signalbox({ url: web.url, token: farToken }),
  };
  const programs = new Programs(folder);
  await defineStreams(tenants, { webhookAt, farUrl: otherWeb.url, program: programs.path });
  await defineProbe(tenants.near);

  const traffic = new Traffic([web.url, otherWeb.url], token);
  resources.defer(() => void Object.assign(traffic, { stopped: true }));
  const changes = new Changes(traffic, wanted.changes ? wanted.streams : [], seed, webhookAt);
  const scene: Scene = { resources: databases, site, servers, accounts, traffic, changes, token };
  for (const account of everyAccount) {
    const readAlways = async (): Promise<void> => {
      while (!traffic.stopped) await traffic.drain(account, 1);
    };
    if (account.stream.command) await programs.start(resources, web.url, token, account);
    if (account.stream.read === "always") void readAlways();
    if (account.stream.read === "triggered")
      receiver.onCall = (path) => path === "start-reader" && void traffic.drain(account, 0);
  }
  const pace = resources.use(new Pace(wanted.drills ? DRILL_RATE : 0));
  const producers = accounts.map((it) =>
    traffic.produce(
      it,
      () => pace.dueOf(it.stream),
      () => pace.ended,
    ),
  );

  const drills = wanted.drills ? await runDrills([worker, otherWorker], accounts, site) : {};
  const [faults, losses]: [string[], string[]] = [[], []];
  receiver.misbehaves = true;
  pace.beginFaults(wanted.messages / wanted.faults / 2);
  changes.start();
  for (let number = 1; number <= wanted.faults; number++) {
    pace.allow(wanted.messages / wanted.faults);
    await sleep(number % 10 === 1 ? CALM_MS : PAUSE_MS);
    faults.push(await causeFault(seed, number, servers, site));
    console.error(
      `${number}: ${faults.at(-1)}; ${everyAccount.flatMap((account) => account.missing()).length} outstanding`,
    );
    while (
      losses.length < wanted.failovers &&
      number >= (wanted.faults * (losses.length + 1)) / (wanted.failovers + 1)
    ) {
      losses.push(await failOver(scene, pace));
      console.error(`failover; it lost ${losses.at(-1)}`);
      changes.start();
    }
  }
  pace.end();
  await Promise.all([...producers, changes.stop()]);
  const held = await waitForRest(scene);

  const checked = await admin(site, "check").then(
    () => [],
    (error: { stdout: string }) => [`signalbox admin check: ${error.stdout}`],
  );
  const lostLanes = await readLostLanes(site);
  const pool = resources.adopt(new pg.Pool({ connectionString: site.database.url }), (it) => it.end());
  const evidence = { incidents: site.incidents, lostLanes, database: pool };
  const { broken, causes, expired, reports } = await reconcile(accounts, tenants, evidence);
  const kinds = Map.groupBy(faults.sort(), (kind) => kind).entries();
  const figures = {
    Seed: seed,
    Faults: `${wanted.faults}: ${tally(kinds.map(([kind, all]) => [kind, all.length]))}`,
    "Changes of settings": changes.count,
    "Messages acknowledged": accounts.reduce((sum, { acknowledged }) => sum + acknowledged, 0),
    ...Object.fromEntries(losses.map((lost, index) => [`Acknowledged, and lost by failover ${index + 1}`, lost])),
    "Messages that expired": expired,
    "Reports of arrival, delivery, expiry or failure": reports,
    "Copies that subscriptions took": accounts
      .flatMap((it) => it.subscribers)
      .reduce((sum, { taken }) => sum + taken, 0),
    "Items of batches stored": accounts.reduce((sum, { items }) => sum + items.size, 0),
    "Items dropped as repeats": accounts.reduce((sum, { items }) => sum + items.dropped, 0),
    "Commands that succeeded": accounts.find(({ stream }) => stream.command)?.taken ?? 0,
    "Bad answers from the receiver": receiver.badAnswers,
    "Lanes taken from a worker": lostLanes.length,
    "Repeats after a success, by cause": tally(causes),
    ...drills,
    Took: `${Math.round(process.uptime())} s`,
  };
  for (const [name, figure] of Object.entries(figures)) console.log(`${name}: ${figure}`);
  return [
    ...broken,
    ...held,
    ...checked,
    ...traffic.surprises.slice(0, 5),
    ...new Set(site.complaints).values().take(8),
  ];
}

const broken = await run();
const kept =
  "Nothing was lost but what a failover lost, out of order, misdirected, given two outcomes, or repeated without a cause.";
console.log(broken.length === 0 ? kept : `BROKEN:\n${broken.join("\n")}`);
process.exit(broken.length === 0 ? 0 : 1);

import { execFile } from "node:child_process";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { promisify } from "node:util";
import { Command } from "commander";
import { startPrivatePostgres } from "../../cli/private-postgres/start-private-postgres.ts";
import { Signalbox } from "../../client/index.ts";
import { temporaryFolder } from "../machine/temporary-folder.ts";
import { COMMAND } from "../pipelines/installation.ts";
import { Account } from "./account.ts";
import { runDrills } from "./drills.ts";
import { causeFault, type Fault } from "./faults.ts";
import { startReceiver } from "./receiver.ts";
import { excused, reconcile } from "./reconcile.ts";
import { ServerProcess, type Site } from "./server-process.ts";
import { defineStreams, streams } from "./streams.ts";
import { Traffic } from "./traffic.ts";

/** Messages a second before the faults begin. */
const DRILL_RATE = 2000;
const PAUSE_MS = 500;
/** Before every tenth fault. Without such spells nearly every call is near a fault, and any repeat would be excused. */
const CALM_MS = 6000;
/** The run gives up once nothing has arrived for this long. It is more than the trigger interval. */
const PATIENCE_MS = 90_000;

const { seed, ...wanted } = new Command("npm run chaos --")
  .description("Runs two web and two worker processes under mixed load and faults, then checks that nothing was lost.")
  .option("--seed <number>", "decides the faults and the receiver's bad answers", Number, 1)
  .option("--faults <count>", "how many faults to cause", Number, 210)
  .option("--messages <count>", "how many messages to put during the faults", Number, 1_000_000)
  .option("--no-drills", "leave out the timed SIGTERM, kill and freeze")
  .option("--allow-repeats", "accept any repeated call: on a busy machine, calls time out with no fault near", false)
  .parse()
  .opts<{ seed: number; faults: number; messages: number; drills: boolean; allowRepeats: boolean }>();

async function admin(site: Site, ...args: string[]): Promise<string> {
  const env = { ...process.env, DATABASE_URL: site.databaseUrl };
  return (
    await promisify(execFile)(
      process.execPath,
      [COMMAND, "admin", ...args, "--json", "--data-dir", site.dataDirectory],
      { env },
    )
  ).stdout;
}

async function waitForRest(accounts: Account[], near: Signalbox): Promise<void> {
  for (let least = Number.POSITIVE_INFINITY, since = 0; least > 0 && since < PATIENCE_MS; since += 200) {
    await sleep(200);
    const listed = await near.api.queues.list.query({}).catch(() => undefined);
    const waiting = listed?.queues
      .filter(({ name }) => !name.startsWith("copy-"))
      .reduce((sum, { depth }) => sum + depth, 0);
    const left = accounts.reduce((sum, { outstanding }) => sum + outstanding, waiting ?? Number.POSITIVE_INFINITY);
    if (left < least) [least, since] = [left, 0];
  }
}

async function run(): Promise<string[]> {
  await using resources = new AsyncDisposableStack();
  const dataDirectory = join(await temporaryFolder(resources), "data");
  const database = await startPrivatePostgres({ dataDirectory });
  resources.defer(database.stop);
  const site: Site = { dataDirectory, databaseUrl: database.url, complaints: [] };
  const [nearToken, farToken] = [
    JSON.parse(await admin(site, "create-tenant", "near")).token,
    JSON.parse(await admin(site, "create-tenant", "far")).token,
  ];
  const create = (role: "web" | "worker"): Promise<ServerProcess> => ServerProcess.create(resources, site, role);
  const servers = await Promise.all([create("web"), create("web"), create("worker"), create("worker")]);
  const [web, otherWeb, worker, otherWorker] = servers;
  await Promise.all([web, otherWeb, worker].map((server) => server.start()));

  const accounts = streams.map((stream) => new Account(stream));
  const receiver = await startReceiver(
    resources,
    new Map(accounts.map((account) => [account.stream.name, account])),
    seed,
  );
  const tenants = {
    near: new Signalbox({ url: web.url, token: nearToken }),
    far: new Signalbox({ url: web.url, token: farToken }),
  };
  await defineStreams(tenants, receiver.url, otherWeb.url);

  const traffic = new Traffic([web.url, otherWeb.url], nearToken);
  resources.defer(() => void Object.assign(traffic, { stopped: true }));
  const faults: Fault[] = [];
  // Messages fall due steadily, a second's worth at a time, up to the share of the fault at hand.
  const pace = { due: 0, perSecond: DRILL_RATE, limit: Number.POSITIVE_INFINITY, done: false };
  const pacer = setInterval(
    () => Object.assign(pace, { due: Math.min(pace.limit, pace.due + pace.perSecond / 20) }),
    50,
  );
  resources.defer(() => clearInterval(pacer));
  const producers = accounts.map((account) =>
    traffic.produce(
      account,
      () => pace.due * account.stream.share,
      () => pace.done,
    ),
  );
  for (const account of accounts) {
    const readAlways = async (): Promise<void> => {
      while (!traffic.stopped) await traffic.drain(account, 1);
    };
    if (account.stream.read === "always") void readAlways();
    if (account.stream.read === "triggered")
      receiver.onCall = (path) => path === "start-reader" && void traffic.drain(account, 0);
  }

  const drills = wanted.drills
    ? await runDrills([worker, otherWorker], receiver, accounts, faults)
    : await otherWorker.start();
  const [before, timed] = [pace.due, faults.length];
  receiver.misbehaves = true;
  pace.perSecond = wanted.messages / wanted.faults / 2;
  for (let number = 1; number <= wanted.faults; number++) {
    pace.limit = before + (wanted.messages * number) / wanted.faults;
    await sleep(number % 10 === 0 ? CALM_MS : PAUSE_MS);
    faults.push(await causeFault(seed, number, servers, site));
    console.error(
      `${number}: ${faults.at(-1)?.kind}; ${accounts.reduce((sum, { outstanding }) => sum + outstanding, 0)} outstanding`,
    );
  }
  Object.assign(pace, { due: pace.limit, done: true });
  await Promise.all(producers);
  await waitForRest(accounts, tenants.near);

  const checked = await admin(site, "check").then(
    () => [],
    (error: { stdout: string }) => [`signalbox admin check: ${error.stdout}`],
  );
  const broken = [
    ...(await reconcile(accounts, (at) => wanted.allowRepeats || excused(at, faults), tenants)),
    ...checked,
    ...traffic.surprises.slice(0, 5),
    ...site.complaints.slice(0, 5),
  ];
  const sum = (count: (account: Account) => number): number =>
    accounts.reduce((total, account) => total + count(account), 0);
  const byKind = Object.entries(Object.groupBy(faults.slice(timed), ({ kind }) => kind)).map(
    ([kind, all]) => `${all?.length} × ${kind}`,
  );
  const figures = {
    Seed: seed,
    Faults: `${wanted.faults}: ${byKind.sort().join(", ")}`,
    "Messages acknowledged": sum(({ acknowledged }) => acknowledged),
    "Bad answers from the receiver": receiver.badAnswers,
    "Calls repeated after a success": sum(({ repeatedSuccesses }) => repeatedSuccesses.length),
    "Calls that no fault would excuse repeating": sum(
      ({ deliveredAt }) => [...deliveredAt.values()].filter((at) => !excused(at, faults)).length,
    ),
    ...drills,
    Took: `${Math.round(process.uptime())} s`,
  };
  for (const [name, figure] of Object.entries(figures)) console.log(`${name}: ${figure}`);
  return broken;
}

const broken = await run();
const kept = `Nothing was lost${wanted.allowRepeats ? "" : ", repeated without cause,"} or out of order.`;
console.log(broken.length === 0 ? kept : `BROKEN:\n${broken.join("\n")}`);
process.exit(broken.length === 0 ? 0 : 1);

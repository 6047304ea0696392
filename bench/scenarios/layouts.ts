import pg from "pg";
import { type Bench, type Measure, WARM_UP_SECONDS } from "../bench.ts";
import { measurePutToWebhook } from "../measures/rates.ts";
import type { Installation, Layout } from "../pipelines/installation.ts";
import type { Figures } from "../report/figures.ts";
import { judgeRatios } from "../report/targets.ts";
import type { Result } from "./scenario.ts";

const ONE = "one process";
const COMMIT_DELAY_MS = 2;

/** Put to webhook on one queue, in each layout. Web processes get one worker beside them. */
async function compareLayouts(
  bench: Bench,
  layouts: Record<string, Layout>,
  check?: (installation: Installation) => Promise<void>,
): Promise<Figures> {
  const contenders: Record<string, Measure> = {};
  for (const [name, layout] of Object.entries(layouts)) {
    const tenant = await bench.freshTenant(name, layout);
    if (layout.role === "web") await tenant.installation.addWorker();
    await check?.(tenant.installation);
    await tenant.addWebhook();
    const route = await tenant.addWatchedQueue("orders");
    contenders[name] = (seconds) => measurePutToWebhook(route, { seconds });
    // Each process compiles its own code, on a share of the cores, so each adds to the time that warming up takes.
    const count = (layout.processes ?? 1) + Number(layout.role === "web");
    await measurePutToWebhook(route, { seconds: count * Math.min(bench.settings.seconds, WARM_UP_SECONDS) });
  }
  return await bench.inTurns({ share: 0.8 }, contenders);
}

export async function processes(bench: Bench): Promise<Result> {
  const targets = [
    { name: "1 web + 1 worker", processes: 1, atLeast: 0.9 },
    { name: "2 web + 1 worker", processes: 2, atLeast: 0.9 },
    { name: "4 web + 1 worker", processes: 4, atLeast: 0.75 },
  ];
  const split = targets.map(({ name, processes }): [string, Layout] => [name, { role: "web", processes }]);
  const figures = await compareLayouts(bench, { [ONE]: {}, ...Object.fromEntries(split) });
  const verdicts = targets.flatMap(({ name, atLeast }) => judgeRatios(figures, name, "rate", { [ONE]: { atLeast } }));
  return { title: "Put to webhook on one queue, with more processes", figures, verdicts };
}

/** PostgreSQL ignores the delay without `fsync`, and by default also while few transactions are open. */
async function requireSlowCommits({ databaseUrl }: Installation): Promise<void> {
  await using resources = new AsyncDisposableStack();
  const client = resources.adopt(new pg.Client(databaseUrl), (it) => it.end());
  await client.connect();
  await client.query("create table commit_probe ()");
  const times: number[] = [];
  for (let count = 0; count < 21; count++) {
    const start = performance.now();
    await client.query("insert into commit_probe default values");
    times.push(performance.now() - start);
  }
  await client.query("drop table commit_probe");
  // Now and then a commit is flushed by someone else's, and so is quicker.
  if (times.filter((time) => time < COMMIT_DELAY_MS).length > 2)
    throw new Error(`commit_delay does not apply: a commit took ${Math.min(...times).toFixed(2)} ms.`);
}

export async function slowCommits(bench: Bench): Promise<Result> {
  const postgresSettings = { commit_delay: COMMIT_DELAY_MS * 1000, commit_siblings: 0 };
  const pairs: Record<string, Layout> = {
    "two processes": { postgresSettings, processes: 2 },
    "1 web + 1 worker": { postgresSettings, role: "web" },
  };
  const figures = await compareLayouts(bench, { [ONE]: { postgresSettings }, ...pairs }, requireSlowCommits);
  const verdicts = Object.keys(pairs).flatMap((name) => judgeRatios(figures, name, "rate", { [ONE]: { atLeast: 1 } }));
  return { title: `Put to webhook on one queue, when each commit waits ${COMMIT_DELAY_MS} ms`, figures, verdicts };
}

export async function otherCheckout(bench: Bench): Promise<Result> {
  const { against: checkout } = bench.settings;
  if (!checkout) bench.absences.add("other-checkout: name one with --against");
  const figures = checkout ? await compareLayouts(bench, { "the other": { checkout }, "this checkout": {} }) : {};
  const verdicts = judgeRatios(figures, "this checkout", "rate", { "the other": { atLeast: 1 } });
  return { title: "Put to webhook in one process, against another checkout", figures, verdicts };
}

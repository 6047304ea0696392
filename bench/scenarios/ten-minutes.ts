import pg from "pg";
import type { Bench } from "../bench.ts";
import { generate } from "../load/generator.ts";
import { KILOBYTE } from "../load/order.ts";
import { residentMegabytes } from "../machine/process-usage.ts";
import { measureRate } from "../measures/rates.ts";
import type { Route } from "../pipelines/pipeline.ts";
import type { Figures, Reading } from "../report/figures.ts";
import { judge, judgeRatios } from "../report/targets.ts";
import type { Result } from "./scenario.ts";

const MINUTES = 10;
const RETENTION_SECONDS = 60;
/** Nothing is old enough to delete in the first, and retention starts at some time in the second. */
const LEAD_IN = ["before retention", "as retention starts"];

/** A connection puts as fast as it is answered, so these are also about the shares of the messages. */
const MIX = [
  { bytes: 200, connections: 16 },
  { bytes: KILOBYTE, connections: 40 },
  { bytes: 10 * KILOBYTE, connections: 7 },
  { bytes: 100 * KILOBYTE, connections: 1 },
];
/** One more connection puts this many bodies of 1 MiB in a minute. */
const HUGE_IN_A_MINUTE = 60;
const DATABASE_SIZE = `select pg_database_size(current_database()) / 1e6::float8 as "tableMegabytes"`;

function measureMix(route: Route, seconds: number): Promise<Reading> {
  return measureRate(route.processes, async () => {
    const huge = { bytes: KILOBYTE ** 2, connections: 1, messages: Math.ceil((HUGE_IN_A_MINUTE * seconds) / 60) };
    const counts = await Promise.all([...MIX.map((it) => ({ ...it, seconds })), huge].map((it) => generate(route, it)));
    await route.ledger.settle();
    return counts.reduce((sum, count) => sum + count);
  });
}

export async function tenMinutes(bench: Bench): Promise<Result> {
  const tenant = await bench.freshTenant("signalbox");
  await tenant.addWebhook();
  const route = await tenant.addWatchedQueue("orders", { queue: { retentionSeconds: RETENTION_SECONDS } });
  const database = bench.resources.adopt(new pg.Client(tenant.installation.databaseUrl), (client) => client.end());
  await database.connect();
  await measureMix(route, bench.sized(5));

  let peak = 0;
  const readMemory = (): number => {
    const megabytes = residentMegabytes(route.processes.front);
    peak = Math.max(peak, megabytes);
    return megabytes;
  };
  using _sampler = setInterval(readMemory, 1000);
  const figures: Figures = {};
  for (const minute of [...LEAD_IN, ...Array.from({ length: MINUTES }, (_, index) => `minute ${index + 1}`)]) {
    console.error(`  ${minute}`);
    const reading = await measureMix(route, bench.sized(60));
    figures[minute] = [
      { ...reading, ...(await database.query(DATABASE_SIZE)).rows[0], residentMegabytes: readMemory() },
    ];
  }

  const last = `minute ${MINUTES}`;
  const verdicts = [
    ...judgeRatios(figures, last, "rate", { "minute 1": { atLeast: 0.9 } }),
    ...judgeRatios(figures, last, "residentMegabytes", { "minute 1": { atMost: 1.2 } }),
    ...judgeRatios(figures, last, "tableMegabytes", { "minute 5": { atMost: 1.1 } }),
    judge("Server memory at its peak, MB", peak, { atMost: 500 }),
  ];
  return {
    title: `Ten minutes of put to webhook, with bodies of 200 B to 1 MiB and a retention of ${RETENTION_SECONDS} s`,
    figures,
    verdicts,
  };
}

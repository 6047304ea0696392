import pg from "pg";
import type { Bench, Measure } from "../bench.ts";
import { generate, SPREAD_SLOT, type Target } from "../load/generator.ts";
import { measurePuts, measureRate } from "../measures/rates.ts";
import { type Figures, median, type Reading } from "../report/figures.ts";
import { judge } from "../report/targets.ts";
import type { Result } from "./scenario.ts";

const ACCEPTED = "accepted puts";
const MOST_ROWS = 2000;

const SIZE = `
  select (select count(*) from refused_request)::float8 as "keptRows",
    (pg_total_relation_size('refused_request') + pg_total_relation_size('refusal_tally')) / 1e6::float8 as "tableMegabytes"`;

function cpuOf(figures: Figures, name: string): number {
  return median(figures, name, "frontCpu") + median(figures, name, "storeCpu");
}

export async function refusedFlood(bench: Bench): Promise<Result> {
  const tenant = await bench.freshTenant("signalbox");
  const { processes, databaseUrl } = tenant.installation;
  const database = bench.resources.adopt(new pg.Client(databaseUrl), (client) => client.end());
  await database.connect();
  // A refusal for a missing queue looks for near names among these.
  for (let n = 0; n < bench.sized(1000); n++) await tenant.addQueue(`bystander-${n}`);
  const open = await tenant.addQueue("orders");
  const source = { queue: "orders", provider: "hmac", secret: "a secret", hmac: { header: "content-type" } };
  const { url } = await tenant.call<{ url: string }>("PUT", "sources/shop", source);

  let sent = 0;
  const flood =
    (target: Target): Measure =>
    async (seconds) => {
      const reading = await measureRate(processes, async () => {
        const count = await generate(target, { seconds });
        sent += count;
        return count;
      });
      const summary = await tenant.call<{ tenant: { count: number }[] }>("GET", "refusals/summary");
      const counted = summary.tenant.reduce((sum, { count }) => sum + count, 0);
      if (counted !== sent) throw new Error(`${sent} requests were refused, but ${counted} were counted.`);
      return { ...reading, ...(await database.query<Reading>(SIZE)).rows[0] };
    };
  const floods = {
    "a bad option": flood({ ...open, query: "?priority=high", status: 400 }),
    "a full queue": flood({ ...(await tenant.addQueue("full", { maxDepth: 0 })), status: 429 }),
    "99,999 missing queues": flood({ ...open, queue: `missing-${SPREAD_SLOT}`, spread: 99_999, status: 404 }),
    // The source takes the content type for its signature, so that each request is checked in full.
    "a wrong signature": flood({ ...open, path: new URL(url).pathname, status: 401 }),
  };
  const figures = await bench.inTurns(
    { share: 0.6 },
    { [ACCEPTED]: (seconds) => measurePuts(tenant, { seconds }), ...floods },
  );

  const names = Object.keys(floods);
  const rows = names.flatMap((name) => figures[name]?.map(({ keptRows = NaN }) => keptRows) ?? []);
  const verdicts = [
    ...names.map((name) =>
      judge(`CPU for each request: ${name} ÷ ${ACCEPTED}`, cpuOf(figures, name) / cpuOf(figures, ACCEPTED), {
        atMost: 1,
      }),
    ),
    judge("Most rows kept", Math.max(...rows), { atMost: MOST_ROWS }),
  ];
  return { title: "A flood of refused requests: 1 KB, 64 connections", figures, verdicts };
}

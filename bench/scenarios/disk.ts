import pg from "pg";
import type { Bench } from "../bench.ts";
import { generate } from "../load/generator.ts";
import { KILOBYTE } from "../load/order.ts";
import type { Figures } from "../report/figures.ts";
import type { Result } from "./scenario.ts";

const SIZES = [
  { bytes: 200, messages: 20_000 },
  { bytes: KILOBYTE, messages: 20_000 },
  { bytes: 10 * KILOBYTE, messages: 5000 },
  { bytes: 100 * KILOBYTE, messages: 1000 },
];

const TOTALS = `
  select pg_total_relation_size('message')::float8 as message, pg_total_relation_size('event')::float8 as history,
    (pg_current_wal_lsn() - '0/0')::float8 as wal`;

/** What each message keeps after one webhook has delivered it. */
export async function disk(bench: Bench): Promise<Result> {
  const tenant = await bench.freshTenant("signalbox");
  await tenant.addWebhook();
  const route = await tenant.addWatchedQueue("orders");
  const database = bench.resources.adopt(new pg.Client(tenant.installation.databaseUrl), (client) => client.end());
  await database.connect();
  const figures: Figures = {};
  for (const size of SIZES) {
    const [before] = (await database.query(TOTALS)).rows;
    const messages = await generate(route, { bytes: size.bytes, messages: bench.sized(size.messages) });
    await route.ledger.settle();
    const [after] = (await database.query(TOTALS)).rows;
    const each = (part: string): number => (after[part] - before[part]) / messages;
    const reading = { messageBytes: each("message"), historyBytes: each("history"), walBytes: each("wal") };
    figures[`${size.bytes.toLocaleString("en-GB")} bytes`] = [reading];
  }
  return { title: "Disk for each delivered message, with indexes", figures, verdicts: [] };
}

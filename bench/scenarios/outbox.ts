import { setTimeout as sleep } from "node:timers/promises";
import type { Bench } from "../bench.ts";
import { KILOBYTE, MATCHING_TOTAL, orderOf } from "../load/order.ts";
import { cpuMicroseconds } from "../machine/process-usage.ts";
import { sampleLatency } from "../measures/latency.ts";
import { measurePuts, measureRate } from "../measures/rates.ts";
import { startApplication } from "../pipelines/outbox.ts";
import { median, type Reading } from "../report/figures.ts";
import { judge, judgeRatios } from "../report/targets.ts";
import type { Result } from "./scenario.ts";

/** A turn's backlog, for each second that the turn is to last. */
const ROWS_A_SECOND = 30_000;
/** Longer than the relay's poll, so that rows come at any point of it. */
const LONGEST_GAP_MS = 60;

export async function outbox(bench: Bench): Promise<Result> {
  const tenant = await bench.freshTenant("signalbox");
  const { pool, pid, startRelay } = await startApplication(bench.resources, tenant);
  const relay = await startRelay();
  const order = orderOf(KILOBYTE, MATCHING_TOTAL);
  const insert = (queue: string, count: number): Promise<unknown> =>
    pool.query("insert into signalbox_outbox (queue, body) select $1, $2 from generate_series(1, $3)", [
      queue,
      order,
      count,
    ]);
  const cpu = (): [number, number] => [cpuMicroseconds([relay.pid]), cpuMicroseconds([pid])];
  let queues = 0;

  /** From the backlog's commit until its last row is deleted. */
  async function drain(seconds: number): Promise<Reading> {
    const { queue } = await tenant.addQueue(`relayed-${++queues}`);
    const count = Math.ceil(seconds * ROWS_A_SECOND);
    await insert(queue, count);
    const before = cpu();
    const last = "select from signalbox_outbox where id = (select last_value from signalbox_outbox_id_seq)";
    const reading = await measureRate(tenant.installation.processes, async () => {
      while ((await pool.query(last)).rowCount) await sleep(20);
      return count;
    });
    const after = cpu();
    await tenant.expectDepth(queue, count);
    return { ...reading, relayCpu: (after[0] - before[0]) / count, applicationCpu: (after[1] - before[1]) / count };
  }

  /** From the start of the insert until a waiting reader has the message. */
  async function timeOneRow(): Promise<number> {
    const received = tenant.call<{ messages: { receipt: string }[] }>("POST", "queues/idle/receive", {
      waitSeconds: 30,
    });
    await sleep(Math.random() * LONGEST_GAP_MS);
    const start = performance.now();
    const [{ messages }] = await Promise.all([received, insert("idle", 1)]);
    const tookMs = performance.now() - start;
    await tenant.call("POST", "queues/idle/ack", { receipts: messages.map(({ receipt }) => receipt) });
    return tookMs;
  }

  async function rest(seconds: number): Promise<Reading> {
    const before = cpu();
    await sleep(seconds * 1000);
    const percent = (side: 0 | 1): number => (cpu()[side] - before[side]) / seconds / 10_000;
    return { relayPercent: percent(0), storePercent: percent(1) };
  }

  await tenant.addQueue("idle");
  const quiet = await bench.inTurns(
    { share: 0.3 },
    { "one row": (seconds) => sampleLatency(seconds, timeOneRow), "no rows": rest },
  );
  const busy = await bench.inTurns(
    { share: 0.3 },
    { "batches of 100": (seconds) => measurePuts(tenant, { seconds, batch: true }), outbox: drain },
  );
  const verdicts = [
    ...judgeRatios(busy, "outbox", "rate", { "batches of 100": { atLeast: 0.5 } }),
    judge("p99, ms: one row", median(quiet, "one row", "p99"), { atMost: 50 }),
  ];
  return {
    title: "The outbox: rows of 1 KB for one queue, beside batch puts",
    figures: { ...busy, ...quiet },
    verdicts,
  };
}

import { createHash } from "node:crypto";
import type pg from "pg";
import type { Job, PgBoss } from "pg-boss";
import type { Cancel } from "./clock.ts";
import { coalesce } from "./coalesce.ts";
import { inTransaction } from "./in-transaction.ts";
import type { Platform } from "./platform.ts";

/** The least that pg-boss allows. A worker that has been silent for this long loses its run to the others. */
const HEARTBEAT_SECONDS = 10;

type Host = Platform & { boss: PgBoss };

interface Schedule {
  /** Also the name of its pg-boss queue. */
  name: string;
  periodMs: number;
  /** How long after each multiple of the period it runs. */
  offsetMs: number;
}

/** One run of periodic work. */
export interface Run {
  /** Commits only if this worker still has the run, so that one that froze cannot write over its successor. */
  transaction(work: (client: pg.PoolClient) => Promise<void>): Promise<void>;
}

function runOf({ boss, pool }: Host, job: Job): Run {
  return {
    transaction: (work) =>
      inTransaction(pool, "begin", async (client) => {
        await work(client);
        const db = { executeSql: (text: string, values?: unknown[]) => client.query(text, values) };
        const { affected } = await boss.touch(job.name, job, { db });
        if (affected === 0) throw new Error("This worker fell silent, and its run was given up.");
      }),
  };
}

/**
 * Every worker sends the same job for a period. Its id keeps out repeats, and the queue's policy keeps runs from
 * overlapping.
 */
async function runPeriod(
  host: Host,
  name: string,
  period: number,
  work: (run: Run) => Promise<unknown>,
): Promise<void> {
  const { boss, log } = host;
  await boss.send(name, null, { id: createHash("sha256").update(`${name} ${period}`).digest("hex").slice(0, 32) });
  const [job] = await boss.fetch<object>(name);
  if (!job) return;
  const heartbeat = setInterval(
    () => boss.touch(name, job).catch((error: unknown) => log.debug({ err: error }, "a heartbeat failed")),
    (HEARTBEAT_SECONDS * 1000) / 3,
  );
  try {
    // Only the latest job is needed, and pg-boss would keep a day of them.
    await boss.deleteStoredJobs(name);
    await work(runOf(host, job));
  } finally {
    clearInterval(heartbeat);
    await boss.complete(name, job);
  }
}

/**
 * Runs `work` once in each period for the whole installation, in one worker at a time, until shutdown. A run that
 * fails is logged, and the next makes up for it. The time comes from our clock and not from pg-boss's cron, so that a
 * test can move it.
 */
export async function every(
  host: Host,
  { name, periodMs, offsetMs }: Schedule,
  work: (run: Run) => Promise<unknown>,
): Promise<void> {
  const { boss, clock, config, stopping } = host;
  if (config.role === "web") return;
  await boss.createQueue(name, { policy: "exclusive", retryLimit: 0, heartbeatSeconds: HEARTBEAT_SECONDS });
  const run = coalesce(host, `the periodic job "${name}"`, async () => {
    if (!stopping.aborted) await runPeriod(host, name, Math.floor((clock.now() - offsetMs) / periodMs), work);
  });
  let cancel: Cancel;
  const wait = (): void => {
    cancel = clock.after(periodMs - ((clock.now() - offsetMs) % periodMs), () => {
      wait();
      void run();
    });
  };
  wait();
  stopping.addEventListener("abort", () => cancel());
}

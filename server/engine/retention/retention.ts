import { rowsOf } from "../../platform/database.ts";
import type { Platform } from "../../platform/platform.ts";
import type { QueueKey } from "../commit/query.ts";
import { expireEndings, expireKeys, findDueHolds, findExpiring, releaseHolds } from "./retention.sql.ts";

const BATCH = 2000;
/** A queue's mark never goes back, so it stays this far behind the commits that are still under way. */
const MIN_RETENTION_MS = 30_000;
const HOLD_MS = 600_000;
const JOB_RETENTION_MS = 30 * 86_400_000;
/** A run ends before the next is due, which then also takes up the queues that have come due meanwhile. */
const RUN_MS = 55_000;

interface Expiring extends QueueKey {
  cutoff: number;
  at: number;
  id: number;
}

/** One batch of work. Gives whether there is more. */
type Chore = () => Promise<boolean>;

function endingsChore({ enginePool }: Platform, now: number, { tenantId, queueId, cutoff, ...start }: Expiring): Chore {
  let mark = start;
  return async () => {
    const values = [tenantId, now + HOLD_MS, queueId, mark.at, mark.id, cutoff, BATCH];
    const [last] = await rowsOf<typeof start & { count: number }>(enginePool, expireEndings, values);
    mark = last ?? mark;
    return last?.count === BATCH;
  };
}

function holdsChore({ enginePool }: Platform, now: number): Chore {
  return async () => {
    const due = await rowsOf<{ tenantId: number; messageId: string }>(enginePool, findDueHolds, [now, BATCH]);
    for (const [tenantId, holds] of Map.groupBy(due, (hold) => hold.tenantId))
      await rowsOf(enginePool, releaseHolds, [tenantId, now + HOLD_MS, holds.map(({ messageId }) => messageId)]);
    return due.length === BATCH;
  };
}

function keysChore({ enginePool }: Platform, now: number): Chore {
  return async () => (await rowsOf<{ count: number }>(enginePool, expireKeys, [now, BATCH]))[0]?.count === BATCH;
}

/** Deletes what has outlived its retention, a batch for each queue in turn. Only one may run at a time. */
export async function enforceRetention(platform: Platform): Promise<void> {
  const { enginePool, prisma, clock, stopping, log } = platform;
  const now = Math.floor(clock.now());
  const queues = await rowsOf<Expiring>(enginePool, findExpiring, [now, MIN_RETENTION_MS]);
  const chores = [
    ...queues.map((it) => endingsChore(platform, now, it)),
    holdsChore(platform, now),
    keysChore(platform, now),
  ];
  for (let chore = chores.shift(); chore && !stopping.aborted && clock.now() < now + RUN_MS; chore = chores.shift()) {
    try {
      if (await chore()) chores.push(chore);
    } catch (error) {
      log.warn({ err: error }, "a batch of retention failed, and is left to the next run");
    }
  }
  await prisma.recoveryJob.deleteMany({ where: { finishedAt: { lt: new Date(now - JOB_RETENTION_MS) } } });
}

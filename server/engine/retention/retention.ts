import { rowsOf } from "../../platform/database.ts";
import type { Platform } from "../../platform/platform.ts";
import type { QueueKey } from "../commit/query.ts";
import { forgetSurplusMarks } from "../outbox/forget-marks.ts";
import { expireEndings, expireKeys, findDueHolds, findExpiring, releaseHolds } from "./retention.sql.ts";
import { readDoneUpTo } from "./retention-lag.ts";

const MOST_ROWS = 2000;
const FIRST_ROWS = 100;
/**
 * A queue's mark never goes back, so it stays at least this far in the past, behind any commit that is still under way.
 */
const MIN_RETENTION_MS = 30_000;
const HOLD_MS = 600_000;
const JOB_RETENTION_MS = 30 * 86_400_000;
/** A run ends before the next is due, which then also takes up the queues that have come due meanwhile. */
const RUN_MS = 55_000;

interface Mark {
  at: number;
  id: number;
}

interface Expiring extends QueueKey, Mark {
  retentionMs: number;
  /** When the first message after the mark left the queue. */
  firstAt: number;
}

interface Chore {
  /** Nothing that this chore has yet to delete was due before this time. */
  dueSince: number;
  /** Gives whether there is more. */
  doBatch(): Promise<boolean>;
}

/**
 * How many rows to measure for the next batch. Batches are cut by bytes, so with large messages most would be wasted.
 */
function rowsAfter(taken: number): number {
  return Math.min(4 * taken, MOST_ROWS);
}

function endingsChore({ enginePool }: Platform, now: number, queue: Expiring): Chore {
  const { tenantId, queueId, retentionMs, firstAt } = queue;
  let mark: Mark = queue;
  let limit = FIRST_ROWS;
  return {
    dueSince: firstAt + retentionMs,
    async doBatch() {
      const values = [tenantId, now + HOLD_MS, queueId, mark.at, mark.id, now - retentionMs, limit];
      const [last] = await rowsOf<Mark & { count: number; seen: number }>(enginePool, expireEndings, values);
      if (!last || (last.count === last.seen && last.seen < limit)) return false;
      mark = last;
      limit = rowsAfter(last.count);
      this.dueSince = last.at + retentionMs;
      return true;
    },
  };
}

function holdsChore({ enginePool }: Platform, now: number, dueSince: number): Chore {
  let limit = FIRST_ROWS;
  return {
    dueSince,
    async doBatch() {
      const due = await rowsOf<{ tenantId: number; messageId: string }>(enginePool, findDueHolds, [now, limit]);
      let taken = 0;
      for (const [tenantId, holds] of Map.groupBy(due, (hold) => hold.tenantId)) {
        const values = [tenantId, now + HOLD_MS, holds.map(({ messageId }) => messageId)];
        taken += (await rowsOf<{ count: number }>(enginePool, releaseHolds, values))[0]?.count ?? 0;
      }
      limit = rowsAfter(taken);
      return taken > 0;
    },
  };
}

function keysChore({ enginePool }: Platform, now: number, dueSince: number): Chore {
  const doBatch = async (): Promise<boolean> =>
    (await rowsOf<{ count: number }>(enginePool, expireKeys, [now, MOST_ROWS]))[0]?.count === MOST_ROWS;
  return { dueSince, doBatch };
}

/** Deletes what has outlived its retention, a batch for each queue in turn. Only one may run at a time. */
export async function enforceRetention(platform: Platform): Promise<void> {
  const { enginePool, prisma, clock, stopping, log } = platform;
  const now = Math.floor(clock.now());
  const doneBefore = await readDoneUpTo(platform);
  const queues = await rowsOf<Expiring>(enginePool, findExpiring, [now, MIN_RETENTION_MS]);
  const chores = [
    ...queues.map((it) => endingsChore(platform, now, it)),
    holdsChore(platform, now, doneBefore),
    keysChore(platform, now, doneBefore),
  ];
  const failed: Chore[] = [];
  while (chores.length > 0 && !stopping.aborted && clock.now() < now + RUN_MS) {
    const chore = chores.shift() as Chore;
    try {
      if (await chore.doBatch()) chores.push(chore);
    } catch (error) {
      failed.push(chore);
      log.warn({ err: error }, "a batch of retention failed, and is left to the next run");
    }
  }
  const doneUpTo = [...chores, ...failed].reduce((earliest, { dueSince }) => Math.min(earliest, dueSince), now);
  await prisma.retentionProgress.updateMany({ data: { doneUpTo } });
  await forgetSurplusMarks(platform);
  await prisma.recoveryJob.deleteMany({ where: { finishedAt: { lt: new Date(now - JOB_RETENTION_MS) } } });
}

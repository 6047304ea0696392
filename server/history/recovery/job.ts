import type { QueueKey } from "../../engine/commit/query.ts";
import type { Engine } from "../../engine/engine.ts";
import { readStates } from "../../engine/messages/read-states.ts";
import { type Slot, slot } from "../../engine/messages/slot.ts";
import type { Prisma, RecoveryJob } from "../../platform/generated/client.ts";
import type { Obstacle } from "./redrive.ts";
import type { Task } from "./task.ts";

/** The pg-boss queue. */
export const RECOVERY_JOBS = "recovery";

export interface JobKey {
  tenantId: number;
  id: string;
}

export interface Progress {
  status: "running" | "done" | "cancelled";
  cursor: string | null;
  done: number;
  skipped: number;
  /** Why it last skipped a message. */
  note?: string;
  /** The last reason for skipping one, other than that it had left the queue or was with a reader. */
  obstacle?: Pick<Obstacle, "code" | "message">;
  /** Why its last batch could not go on. */
  waiting?: string;
  /**
   * When the messages handled so far would have been done at exactly `perSecond`. The job waits while it is too far
   * ahead of that.
   */
  paidAt: number;
}

export interface Job extends JobKey, QueueKey, Pick<RecoveryJob, "total" | "exact" | "createdAt" | "finishedAt"> {
  task: Task;
  progress: Progress;
}

export const NOT_BEGUN: Progress = { status: "running", cursor: null, done: 0, skipped: 0, paidAt: 0 };

/**
 * A running job's progress is kept in its queue's state, so that it commits with the work that it counts and nothing is
 * done twice.
 */
export function progressSlot(jobId: string): Slot<Progress> {
  return slot<Progress>(jobId);
}

export async function readJobs(
  { prisma, pool }: Engine,
  tenantId: number,
  query: Pick<Prisma.RecoveryJobFindManyArgs, "where" | "orderBy" | "take">,
): Promise<Job[]> {
  const rows = await prisma.recoveryJob.findMany({ ...query, where: { ...query.where, tenantId } });
  const running = rows.filter(({ outcome }) => !outcome).map(({ queueId }) => queueId);
  const states = running.length > 0 ? await readStates(pool, tenantId, running) : undefined;
  const jobs: Job[] = [];
  for (const { outcome, task, ...row } of rows) {
    const state = states?.get(row.queueId);
    const progress =
      outcome ??
      (state && progressSlot(row.id).get(state)) ??
      // It ended between the two reads.
      (await prisma.recoveryJob.findFirst({ where: { tenantId, id: row.id } }))?.outcome;
    if (progress) jobs.push({ ...row, task: task as unknown as Task, progress: progress as Progress });
  }
  return jobs;
}

/** Changes a job's progress in one commit. Gives undefined if the job has ended and been archived. */
export function changeProgress(
  { committer }: Engine,
  { tenantId, queueId, id }: JobKey & QueueKey,
  change: (progress: Progress | undefined) => Progress | undefined,
): Promise<Progress | undefined> {
  return committer.commit({
    tenantId,
    queueId,
    apply(ledger) {
      const state = ledger.state({ tenantId, id: queueId });
      const progress = change(progressSlot(id).get(state));
      progressSlot(id).set(ledger, state, progress);
      return progress;
    },
  });
}

/** Moves the progress of a job that has ended from its queue's state to the job's own row. Safe to repeat. */
export async function archiveJob(engine: Engine, job: Job): Promise<void> {
  await engine.prisma.recoveryJob.updateMany({
    where: { tenantId: job.tenantId, id: job.id, finishedAt: null },
    data: { outcome: { ...job.progress }, finishedAt: new Date(engine.clock.now()) },
  });
  await changeProgress(engine, job, () => undefined);
}

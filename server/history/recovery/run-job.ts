import type { Ledger } from "../../engine/commit/ledger.ts";
import type { Engine } from "../../engine/engine.ts";
import { Refusal } from "../../platform/errors.ts";
import { type Page, scanPage } from "../search/scan.ts";
import {
  archiveJob,
  changeProgress,
  type Job,
  type JobKey,
  type Progress,
  progressSlot,
  RECOVERY_JOBS,
  readJobs,
} from "./job.ts";
import { perform, scanOf, type Task } from "./task.ts";

export const MAX_BATCH = 1000;
/** A batch may take a job this far ahead of its pace, so that a small one ends at once. */
const BURST_MS = 1000;
/** How long a job waits for a quota, or a queue that is full or inhibited, before it tries again. */
const BLOCKED_RETRY_MS = 2000;
/** After this long a job goes to the back of pg-boss's queue, so that a slow one holds up no other. */
const TURN_MS = 5000;

function batchOf({ perSecond }: Task): number {
  return Math.min(MAX_BATCH, Math.ceil(perSecond / 10));
}

/** How far ahead of its pace a job may be when it begins a batch. At one message a second, not at all. */
function leadOf(task: Task): number {
  return BURST_MS - (batchOf(task) * 1000) / task.perSecond;
}

function waitingFor(task: Task, now: number, waiting: string): Pick<Progress, "waiting" | "paidAt"> {
  return { waiting, paidAt: now + leadOf(task) + BLOCKED_RETRY_MS };
}

function applyPage(ledger: Ledger, { task, ...job }: Job, { found, nextCursor }: Page, before: Progress): Progress {
  const after = { ...before, cursor: nextCursor, waiting: undefined };
  for (const item of found) {
    if (after.done + after.skipped === task.most) return { ...after, status: "done" };
    const obstacle = perform(ledger, job, task, item);
    if (obstacle?.code === "queue_full" || obstacle?.code === "put_inhibited")
      return { ...after, cursor: item.cursor, ...waitingFor(task, ledger.now, obstacle.message) };
    after.note = obstacle?.message ?? after.note;
    if (obstacle && obstacle.code !== "conflict") after.obstacle = obstacle;
    after[obstacle ? "skipped" : "done"]++;
  }
  const paidAt = Math.max(before.paidAt, ledger.now) + ((after.done - before.done) * 1000) / task.perSecond;
  return { ...after, paidAt, status: nextCursor ? "running" : "done" };
}

/** Undefined if someone else has archived the job meanwhile. */
async function runBatch(engine: Engine, job: Job): Promise<Progress | undefined> {
  const { tenantId, queueId, task } = job;
  const { cursor } = job.progress;
  const limit = batchOf(task);
  const catalog = await engine.catalogs.fresh(tenantId);
  const page = await scanPage(engine, catalog, { ...scanOf(job, task), cursor, limit });
  const bytes = task.kind === "replay" ? page.found.reduce((sum, { message }) => sum + (message?.size ?? 0), 0) : 0;
  try {
    if (task.kind === "replay") engine.allowance.spend(tenantId, page.found.length, bytes);
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    const waiting = waitingFor(task, engine.clock.now(), error.message);
    return changeProgress(engine, job, (before) => before && { ...before, ...waiting });
  }
  return engine.committer.commit({
    tenantId,
    queueId,
    weight: page.found.length + 1,
    bytes,
    apply(ledger) {
      const state = ledger.state({ tenantId, id: queueId });
      const before = progressSlot(job.id).get(state);
      // It was cancelled, or this batch has been done by another worker or by a commit whose answer was lost.
      if (before?.status !== "running" || before.cursor !== cursor) return before;
      const after = applyPage(ledger, job, page, before);
      progressSlot(job.id).set(ledger, state, after);
      return after;
    },
  });
}

function waitOf({ clock }: Engine, task: Task, { paidAt }: Progress): number {
  return Math.round(paidAt - leadOf(task) - clock.now());
}

/** Runs at most `batches`, until the job ends or must wait for its pace. Gives that wait, if it is still running. */
export async function advanceJob(engine: Engine, key: JobKey, batches: number): Promise<number | undefined> {
  const [job] = await readJobs(engine, key.tenantId, { where: { id: key.id } });
  if (!job) return undefined;
  for (
    let left = batches;
    left > 0 && job.progress.status === "running" && waitOf(engine, job.task, job.progress) <= 0;
    left--
  ) {
    const progress = await runBatch(engine, job);
    if (!progress) return undefined;
    job.progress = progress;
  }
  if (job.progress.status === "running") return waitOf(engine, job.task, job.progress);
  await archiveJob(engine, job);
}

function sleep({ clock, stopping }: Engine, milliseconds: number): Promise<void> {
  return new Promise((resolve) => {
    const wake = (): void => {
      cancel();
      stopping.removeEventListener("abort", wake);
      resolve();
    };
    const cancel = clock.after(stopping.aborted ? 0 : milliseconds, wake);
    stopping.addEventListener("abort", wake);
  });
}

/** Runs a job at its pace until it ends, which gives true, or until `end` or shutdown. */
export async function runJobUntil(engine: Engine, key: JobKey, end: number): Promise<boolean> {
  const { clock, stopping, activity } = engine;
  while (clock.now() < end && !stopping.aborted) {
    const wait = await activity.track(advanceJob(engine, key, 1));
    if (wait === undefined) return true;
    if (wait > 0) await sleep(engine, wait);
  }
  return false;
}

/** One pg-boss job is one turn. If its worker dies, pg-boss gives the turn again. */
export async function takeTurn(services: Engine, key: JobKey): Promise<void> {
  const { clock, boss, log } = services;
  try {
    if (await runJobUntil(services, key, clock.now() + TURN_MS)) return;
  } catch (error) {
    // If this threw, pg-boss would also fail the other jobs' turns that it fetched with this one.
    log.warn({ err: error, job: key.id }, "a job's batch failed, and is left to its next turn");
  }
  await boss.send(RECOVERY_JOBS, key);
}

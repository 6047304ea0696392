import type { Engine } from "../../engine/engine.ts";
import { enforceRetention } from "../../engine/retention/retention.ts";
import { onSchedule } from "../../platform/boss.ts";
import { coalesce } from "../../platform/coalesce.ts";
import { type JobKey, RECOVERY_JOBS } from "./job.ts";
import { owedRetryHooks } from "./retry-now.ts";
import { takeTurn } from "./run-job.ts";

const JOBS_AT_ONCE = 8;
/** Left to itself, pg-boss looks for a dead worker's jobs only once a minute. */
const SUPERVISE_MS = 10_000;

export async function startRecovery(services: Engine): Promise<void> {
  const { boss, committer, config, activity, stopping } = services;
  committer.use(owedRetryHooks);
  await boss.createQueue(RECOVERY_JOBS, {
    retryLimit: 1_000_000,
    retryDelay: 2,
    heartbeatSeconds: 10,
    deleteAfterSeconds: 3600,
  });
  if (config.role === "web") return;
  await boss.work<JobKey>(RECOVERY_JOBS, { batchSize: JOBS_AT_ONCE, pollingIntervalSeconds: 1 }, async (jobs) => {
    await Promise.all(jobs.map(({ data }) => takeTurn(services, data)));
  });
  const supervise = coalesce(services, "supervising recovery jobs", () => boss.supervise(RECOVERY_JOBS));
  const interval = setInterval(supervise, SUPERVISE_MS);
  stopping.addEventListener("abort", () => clearInterval(interval));
  await onSchedule(boss, "retention", "* * * * *", () => activity.track(enforceRetention(services)));
}

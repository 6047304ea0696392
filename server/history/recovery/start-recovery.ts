import type { Engine } from "../../engine/engine.ts";
import { type JobKey, RECOVERY_JOBS } from "./job.ts";
import { owedRetryHooks } from "./retry-now.ts";
import { takeTurn } from "./run-job.ts";

const JOBS_AT_ONCE = 8;

export async function startRecovery(services: Engine): Promise<void> {
  const { boss, committer, config } = services;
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
}

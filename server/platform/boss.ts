import { PgBoss } from "pg-boss";
import type { Platform } from "./platform.ts";

export async function startBoss({ pool, config, log }: Platform): Promise<PgBoss> {
  const works = config.role !== "web";
  const boss = new PgBoss({
    db: { executeSql: (text, values) => pool.query(text, values) },
    migrate: false,
    supervise: works,
    schedule: works,
    registerInstance: false,
    // The sweep asks for lanes to be supervised only when one with work is not running here.
    monitorIntervalSeconds: 1,
  });
  boss.on("error", (error) => log.warn({ err: error }, "pg-boss failed"));
  return boss.start();
}

/** Runs `work` on a cron schedule, in one worker at a time. */
export async function onSchedule(
  boss: PgBoss,
  name: string,
  cron: string,
  work: () => Promise<unknown>,
): Promise<void> {
  await boss.createQueue(name, { policy: "exclusive", retryLimit: 0, heartbeatSeconds: 30, deleteAfterSeconds: 3600 });
  await boss.schedule(name, cron);
  await boss.work(name, { pollingIntervalSeconds: 5 }, work);
}

import { coalesce } from "../../platform/coalesce.ts";
import { rowsOf, type Statement } from "../../platform/database.ts";
import type { Engine } from "../engine.ts";
import type { Sweep } from "../lanes/sweep.ts";
import { runDue } from "./run-schedule.ts";
import { type ScheduleState, STATE_COLUMNS } from "./schedule-state.ts";

/** As many as one commit takes. That many make their tenant count as heavy, so others' puts do not share the commit. */
const CLAIMED_AT_ONCE = 200;
/**
 * A claim only spares other workers the same work. If a worker dies, the schedules that it claimed are this much late.
 */
const CLAIM_MS = 5000;

/** Tenants take turns, so that one with thousands of schedules delays nobody's few. */
const findDue: Statement = {
  name: "find-due-schedules",
  text: `select id from schedule_state where due_at <= $1
    order by row_number() over (partition by tenant_id order by due_at, id)`,
};

const claim: Statement = {
  name: "claim-schedules",
  text: `
    update schedule_state s set due_at = $2::int8 + ${CLAIM_MS} where id = any(array(
      select free.id from unnest($1::int[]) k(id), lateral (
        select id from schedule_state where id = k.id and due_at + 0 <= $2::int8 for no key update skip locked) free))
    returning ${STATE_COLUMNS}`,
};

async function runOfTenant(engine: Engine, tenantId: number, claimed: ScheduleState[]): Promise<void> {
  // Read after the claim, so the settings are no older than the states. If they are newer, the runs change nothing.
  const catalog = await engine.catalogs.fresh(tenantId);
  const runs = claimed.map((state) => {
    const schedule = catalog.byId("schedule", state.id);
    return schedule && runDue(engine, schedule, state);
  });
  await Promise.all(runs);
}

async function runAllDue(engine: Engine): Promise<void> {
  const { enginePool, clock, log, stopping } = engine;
  if (stopping.aborted) return;
  const due = (await rowsOf<{ id: number }>(enginePool, findDue, [clock.now()])).map(({ id }) => id);
  for (let from = 0; from < due.length && !stopping.aborted; from += CLAIMED_AT_ONCE) {
    const ids = due.slice(from, from + CLAIMED_AT_ONCE);
    const claimed = await rowsOf<ScheduleState>(enginePool, claim, [ids, clock.now()]);
    const runs = [...Map.groupBy(claimed, ({ tenantId }) => tenantId)].map(([tenant, own]) =>
      runOfTenant(engine, tenant, own).catch((err: unknown) => log.warn({ err, tenant }, "running schedules failed")),
    );
    await Promise.all(runs);
  }
}

/** Between their times, all schedules together cost each sweep one look at an index. */
export function startSchedules(engine: Engine & { sweep: Sweep }): void {
  const run = coalesce(engine, "running schedules", () => runAllDue(engine));
  // The sweep does not wait for it, since queues' timers must go on meanwhile.
  engine.sweep.onSweep(async () => void run());
}

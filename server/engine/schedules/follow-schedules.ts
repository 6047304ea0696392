import type { SettingsFollower } from "../../catalog/change-settings.ts";
import type { Entry } from "../../catalog/kinds.ts";
import type { ScheduleSettings } from "../../catalog/settings/schedule.ts";
import { type ScheduleState, STATE_COLUMNS, withRun } from "./schedule-state.ts";
import { nextTime, spanOf } from "./times.ts";

/**
 * A time that came this recently, and has no message yet, still gets one after an edit if the new expression has it
 * too.
 */
const JUST_DUE_MS = 60_000;

/** The schedules of the tenant $1 that were saved at the settings version $2. */
const SAVED = "d.tenant_id = $1::int and d.version = $2::int and d.kind = 'schedule'";

const ADD_STATES = `
  insert into schedule_state (id, tenant_id) select id, tenant_id from definition d where ${SAVED} on conflict do nothing`;

/**
 * Locks in id order, as the commit does. The state is read as JSON, in which Prisma leaves large numbers as numbers.
 */
const LOCK_STATES = `
  select d.name, d.manager, (select to_json(state) from (select ${STATE_COLUMNS}) state) as state
  from definition d join schedule_state s on s.id = d.id where ${SAVED} order by s.id for no key update of s`;

const SAVE_STATES = `
  update schedule_state s set revision = s.revision + 1, next_at = n."nextAt", due_at = n."nextAt", failure = n.failure, runs = n.runs
  from json_to_recordset($1::json) as n(id int, "nextAt" int8, failure json, runs json) where s.id = n.id`;

async function afterEdit(
  state: ScheduleState,
  before: ScheduleSettings | undefined,
  after: ScheduleSettings | undefined,
  now: number,
): Promise<ScheduleState> {
  const first = (from: number): number | null =>
    after?.enabled ? nextTime(after, Math.max(from, state.doneAt)) : null;
  if (!before || !after) return { ...state, nextAt: first(now), failure: null, runs: [] };
  if (before.enabled === after.enabled && before.cron === after.cron && before.timeZone === after.timeZone)
    return state;
  const owed = state.nextAt;
  if (owed === null || owed > now) return { ...state, nextAt: first(now), failure: null };

  const { latest } = await spanOf(before, owed, now);
  const kept = now - latest < JUST_DUE_MS && first(latest - 1) === latest;
  const changed = { ...state, nextAt: kept ? latest : first(now), failure: null };
  if (kept && latest === owed) return { ...changed, failure: state.failure };
  // The times that now get no message are listed among its runs.
  const dropped = await spanOf(before, owed, kept ? latest - 1 : now);
  const skipped = dropped.earlier + (state.failure?.skipped ?? 0);
  return { ...changed, runs: withRun(state.runs, { time: dropped.latest, skipped, at: now }) };
}

/**
 * Sets a schedule's next time in the transaction that changes the schedule. A run that was planned earlier then fails.
 */
export const followSchedules: SettingsFollower = async ({ transaction, catalog, draft, changes, version }) => {
  if (!changes.some(({ before, after }) => (after ?? before)?.kind === "schedule")) return undefined;
  await transaction.$executeRawUnsafe(ADD_STATES, catalog.tenantId, version);
  type Locked = Pick<Entry, "name" | "manager"> & { state: ScheduleState };
  const locked = await transaction.$queryRawUnsafe<Locked[]>(LOCK_STATES, catalog.tenantId, version);
  const states = locked.map(({ name, manager, state }) => {
    const [before, after] = [catalog.find("schedule", name, manager), draft.find("schedule", name, manager)];
    return afterEdit(state, before?.settings, after?.settings, draft.now);
  });
  await transaction.$executeRawUnsafe(SAVE_STATES, JSON.stringify(await Promise.all(states)));
  return undefined;
};

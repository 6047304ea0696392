import type { Queryable } from "../../platform/database.ts";

const RUNS_KEPT = 20;

/** Which time a message is for. */
export interface Occasion {
  time: number;
  /** The times before it that got no message. */
  skipped?: number;
  /** Who ran it by hand. */
  by?: string;
}

export interface Run extends Occasion {
  at: number;
  /** Absent if the schedule was disabled, or given other times, before it could put the message. */
  messageId?: string;
}

/** Why the message for `nextAt` has not been put yet. */
interface Failure {
  cause: string;
  since: number;
  tries: number;
  /** The times before `nextAt` that have been given up meanwhile. */
  skipped: number;
}

export interface ScheduleState {
  id: number;
  tenantId: number;
  /** Rises by one with each write. A write that is based on an older state fails. */
  revision: number;
  /** The first time that has no message yet. Null while the schedule is disabled. */
  nextAt: number | null;
  /** When a worker is to look at it: at `nextAt`, or later while it is claimed or waits to be tried again. */
  dueAt: number | null;
  /** The latest time that has had its message. No time up to this one is put again, whatever a clock says. */
  doneAt: number;
  failure: Failure | null;
  /** The newest first. */
  runs: Run[];
}

export const STATE_COLUMNS = `s.id, s.tenant_id as "tenantId", s.revision, s.next_at as "nextAt", s.due_at as "dueAt",
  s.done_at as "doneAt", s.failure, s.runs`;

export function withRun(runs: Run[], run: Run): Run[] {
  return [run, ...runs].slice(0, RUNS_KEPT);
}

export async function readScheduleStates(
  database: Queryable,
  tenantId: number,
  ids: number[],
): Promise<Map<number, ScheduleState>> {
  if (ids.length === 0) return new Map();
  const text = `select ${STATE_COLUMNS} from schedule_state s where tenant_id = $1 and id = any($2)`;
  const { rows } = await database.query<ScheduleState>(text, [tenantId, ids]);
  return new Map(rows.map((state) => [state.id, state]));
}

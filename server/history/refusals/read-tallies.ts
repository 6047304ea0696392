import type { ErrorCode } from "../../platform/errors.ts";
import type { RefusalHost } from "./recorder.ts";
import { HOUR_MS, KEPT_MS, NO_OBJECT } from "./refused.ts";

/** The refusals with one code. */
export interface CodeTally {
  code: ErrorCode;
  /** In the last 7 days, and in the last 24 hours. Both begin at a full hour. */
  count: number;
  lastDay: number;
  /** Of the latest: its time, and what it was told. */
  lastAt: number;
  cause: string;
  /** Whether a request has been accepted after the latest. */
  acceptedSince: boolean;
}

/** The counts are of all codes together, and the rest is of the latest refusal. */
export interface RefusalTally extends CodeTally {
  /** The latest first. */
  byCode: CodeTally[];
}

export interface RefusalTallies {
  /** All of them, also those for names that no queue has. */
  tenant: RefusalTally | undefined;
  /** By the id of the source that was called, or of the queue that a put named. The latest first. */
  byObject: Map<number, RefusalTally>;
}

const countSince = (time: string): string =>
  `(select coalesce(sum(value::int8), 0)::int8 from jsonb_each(hours) where key::int8 >= (${time}) / ${HOUR_MS})`;

const READ_TALLIES = `
  select object_id as "objectId", code, last_at as "lastAt", coalesce(cause, 'The request has been erased.') as cause,
    accepted_at is not null as "acceptedSince",
    ${countSince(`$2::int8 - ${KEPT_MS}`)} as count, ${countSince(`$2::int8 - ${24 * HOUR_MS}`)} as "lastDay"
  from refusal_tally where tenant_id = $1 and last_at >= $2::int8 - ${KEPT_MS} and ($3::int[] is null or object_id = any($3))
  order by last_id desc`;

function sumOf(byCode: CodeTally[]): RefusalTally {
  const sum = (field: "count" | "lastDay"): number => byCode.reduce((total, tally) => total + tally[field], 0);
  return { ...(byCode[0] as CodeTally), count: sum("count"), lastDay: sum("lastDay"), byCode };
}

/**
 * Counts every refusal, whether it was kept or not, by all processes. It checks no permission: a source's and the
 * tenant's need `peek` across the tenant, and a queue's `peek` on it. Without `objectIds`, it reads all.
 */
export async function readRefusalTallies(
  { pool, clock, refusals }: RefusalHost,
  tenantId: number,
  objectIds?: number[],
): Promise<RefusalTallies> {
  await refusals.save(tenantId);
  const values = [tenantId, Math.floor(clock.now()), objectIds && [NO_OBJECT, ...objectIds]];
  const { rows } = await pool.query<CodeTally & { objectId: number }>(READ_TALLIES, values);
  const byObject = new Map([...Map.groupBy(rows, ({ objectId }) => objectId)].map(([id, own]) => [id, sumOf(own)]));
  const tenant = byObject.get(NO_OBJECT);
  byObject.delete(NO_OBJECT);
  return { tenant, byObject };
}

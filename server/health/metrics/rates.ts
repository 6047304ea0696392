import { z } from "zod";
import type { Platform } from "../../platform/platform.ts";
import { COUNTER_SUMS, type Counters, sampledUpTo } from "./steps.ts";

const WINDOW_SECONDS = 60;

export const Rates = z.object({
  arrivedPerSecond: z.number(),
  consumedPerSecond: z.number(),
  failedPerSecond: z.number().describe("Failed attempts."),
  deadLetteredPerSecond: z.number(),
  latencyMs: z.number().nullable().describe("The mean time from arrival to consumption."),
});
export type Rates = z.infer<typeof Rates>;

export function ratesOf(counters: Counters | undefined, seconds = WINDOW_SECONDS): Rates {
  const { arrived = 0, consumed = 0, consumedMs = 0, failedAttempts = 0, deadLettered = 0 } = counters ?? {};
  return {
    arrivedPerSecond: arrived / seconds,
    consumedPerSecond: consumed / seconds,
    failedPerSecond: failedAttempts / seconds,
    deadLetteredPerSecond: deadLettered / seconds,
    latencyMs: consumed > 0 ? consumedMs / consumed : null,
  };
}

/** What happened to each subject in the last minute. */
export async function lastMinute(
  { pool, clock }: Platform,
  tenantId: number,
  subjectIds: number[],
): Promise<Map<number, Counters>> {
  const upTo = sampledUpTo(clock.now());
  const { rows } = await pool.query<Counters & { id: number }>({
    name: "last-minute",
    text: `
      select id, s.* from unnest($2::int[]) id, lateral (
        select ${COUNTER_SUMS} from sample
        where tenant_id = $1 and subject_id = id and step_seconds = 10 and at >= $3 and at < $4 having count(*) > 0) s`,
    values: [tenantId, subjectIds, upTo - WINDOW_SECONDS * 1000, upTo],
  });
  return new Map(rows.map((row) => [row.id, row]));
}

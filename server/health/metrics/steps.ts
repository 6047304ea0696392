export const SAMPLE_MS = 10_000;

/** Each sample is added to one row of each step, which is kept this long. */
export const KEPT_SECONDS_BY_STEP = { 10: 3700, 300: 25 * 3600, 3600: 170 * 3600 };

/** The subject that stands for all of a tenant's working queues. */
export const WHOLE_TENANT = 0;

export const COUNTERS = ["arrived", "consumed", "consumedMs", "failedAttempts", "deadLettered"] as const;
export type Counters = Record<(typeof COUNTERS)[number], number>;

export function countersFrom(value: (name: keyof Counters) => number): Counters {
  return Object.fromEntries(COUNTERS.map((name) => [name, value(name)])) as Counters;
}

/** Figures are shown up to here. The second leaves time for the sample to be written. */
export function sampledUpTo(now: number): number {
  return Math.floor((now - 1000) / SAMPLE_MS) * SAMPLE_MS;
}

export const COUNTER_SUMS = `
  sum(arrived)::float8 as arrived, sum(consumed)::float8 as consumed, sum(consumed_ms) as "consumedMs",
  sum(failed_attempts)::float8 as "failedAttempts", sum(dead_lettered)::float8 as "deadLettered"`;

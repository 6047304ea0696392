import type { RetryPolicy } from "../../catalog/settings/retry-policy.ts";

const JITTER = 0.1;
export const MAX_RETRY_AFTER_MS = 6 * 3_600_000;

/** The wait after an action's `failures`-th failure, counted from 1, or null when its retries are used up. */
export function retryDelayMs(
  policy: RetryPolicy,
  failures: number,
  retryAfterMs = 0,
  jitter = Math.random(),
): number | null {
  const seconds = policy.delaysSeconds[failures - 1];
  if (seconds === undefined) return null;
  const delay = Math.max(seconds * 1000, Math.min(retryAfterMs, MAX_RETRY_AFTER_MS));
  return Math.round(delay * (1 + JITTER * jitter));
}

/** A transaction is tried up to the backout threshold, so a policy that runs out first repeats its last delay. */
export function nextDelayMs(
  policy: RetryPolicy,
  failures: number,
  transactional: boolean,
  { retryAfterMs, jitter }: { retryAfterMs?: number; jitter?: number } = {},
): number | null {
  if (!transactional) return retryDelayMs(policy, failures, retryAfterMs, jitter);
  return retryDelayMs(policy, Math.min(failures, policy.delaysSeconds.length) || 1, retryAfterMs) ?? 1000;
}

/** Reads a Retry-After header, which holds seconds or an HTTP date. */
export function parseRetryAfter(value: string | undefined, now: number): number | undefined {
  if (!value) return undefined;
  // The oldest of HTTP's date formats names no zone, and means GMT.
  const wait = /^[a-z]/i.test(value) ? Date.parse(`${value.replace(/ GMT$/, "")} GMT`) - now : Number(value) * 1000;
  return wait > 0 ? wait : undefined;
}

import type { SignalboxError } from "./signalbox-error.ts";

const FIRST_WAIT_MS = 100;
const LONGEST_WAIT_MS = 5000;

/** What the server asked for, or else a jittered wait that doubles with each failure in a row. */
export function retryWaitMs({ problem }: SignalboxError, failures: number): number {
  if (problem.retryAfterSeconds) return problem.retryAfterSeconds * 1000;
  return Math.min(FIRST_WAIT_MS * 2 ** (failures - 1), LONGEST_WAIT_MS) * (0.5 + Math.random() / 2);
}

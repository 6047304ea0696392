import { z } from "zod";

const HOUR = 3600;

/** Thirteen retries over a little more than three days. */
const DEFAULT_DELAYS = [5, 30, 120, 600, 1800, ...[1, 2, 4, 8, 12, 12, 16, 18].map((hours) => hours * HOUR)];

export const RetryPolicy = z.strictObject({
  /** The wait before each retry. When they are used up, the action has failed for good. */
  delaysSeconds: z
    .array(
      z
        .number()
        .min(0)
        .max(7 * 24 * HOUR),
    )
    .max(100)
    .default(DEFAULT_DELAYS),
});
export type RetryPolicy = z.infer<typeof RetryPolicy>;

export const DEFAULT_RETRY_POLICY: RetryPolicy = RetryPolicy.parse({});

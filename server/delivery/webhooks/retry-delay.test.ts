import { expect, test, vi } from "vitest";
import { DEFAULT_RETRY_POLICY } from "../../catalog/settings/retry-policy.ts";
import { parseRetryAfter, retryDelayMs } from "./retry-delay.ts";

const HOUR = 3_600_000;

test("each retry waits its delay and up to a tenth more, until the delays are used up", () => {
  const policy = { delaysSeconds: [10, 100] };
  const delays = Array.from({ length: 200 }, () => Number(retryDelayMs(policy, 2)));

  expect(Math.min(...delays)).toBeGreaterThanOrEqual(100_000);
  expect(Math.max(...delays)).toBeLessThanOrEqual(110_000);
  expect(new Set(delays).size).toBeGreaterThan(1);
  expect(retryDelayMs(policy, 3, 5000)).toBeNull();
});

test("the default policy retries for about three days", () => {
  const delays = DEFAULT_RETRY_POLICY.delaysSeconds.map((_, index) => retryDelayMs(DEFAULT_RETRY_POLICY, index + 1));
  const hours = delays.reduce((sum: number, delay) => sum + Number(delay), 0) / HOUR;

  expect(hours).toBeGreaterThan(72);
  expect(hours).toBeLessThan(82);
});

test("Retry-After lengthens a delay up to six hours, and never shortens it", () => {
  const policy = { delaysSeconds: [10] };

  expect(retryDelayMs(policy, 1, 60_000)).toBeGreaterThanOrEqual(60_000);
  expect(retryDelayMs(policy, 1, 1000)).toBeGreaterThanOrEqual(10_000);
  expect(retryDelayMs(policy, 1, 999 * HOUR)).toBeLessThanOrEqual(6.6 * HOUR);
});

test.each([
  ["120", 120_000],
  ["Tue, 01 Jan 2030 00:02:00 GMT", 120_000],
  ["Tuesday, 01-Jan-30 00:02:00 GMT", 120_000],
  ["Tue Jan  1 00:02:00 2030", 120_000],
  ["Mon, 01 Jan 2029 00:02:00 GMT", undefined],
  ["0", undefined],
  ["-5", undefined],
  ["soon", undefined],
])("Retry-After: %s", (value, wait) => {
  vi.stubEnv("TZ", "Asia/Tokyo");
  expect(parseRetryAfter(value, Date.UTC(2030, 0, 1))).toBe(wait);
});

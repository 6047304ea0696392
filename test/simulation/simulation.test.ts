import { expect, test } from "vitest";
import { describeFailure, simulate } from "./simulate.ts";

test("the delivery guarantees hold through stories in which everything happens at once", {
  timeout: 600_000,
}, async () => {
  const seeds = Array.from({ length: 100 }, (_, index) => index + 1);
  const failures = (await Array.fromAsync(simulate(seeds, 10))).flatMap((failure) => failure ?? []);
  expect(failures.map(describeFailure)).toEqual([]);
});

import { expect, test } from "vitest";
import { readDelays, writeDelays } from "./retry-delays.ts";

test("waits are written in their largest whole unit, and read back", () => {
  const delaysSeconds = [0, 0.5, 90, 120, 7200, 86_400];
  expect(writeDelays(delaysSeconds)).toBe("0s, 0.5s, 90s, 2m, 2h, 1d");
  expect(readDelays(writeDelays(delaysSeconds))).toEqual({ delaysSeconds });
  expect(readDelays(" 5, 2 min, 1.5H, ")).toEqual({ delaysSeconds: [5, 120, 5400] });
});

test("no retries is not the same as the default", () => {
  expect(readDelays(writeDelays([]))).toEqual({ delaysSeconds: [] });
  expect(readDelays(" ")).toEqual({});
});

test("a wait that cannot be read is named", () => {
  expect(() => readDelays("5s, 10ms")).toThrow('"10ms" is not a wait');
});

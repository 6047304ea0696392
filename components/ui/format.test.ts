import { expect, test } from "vitest";
import { formatBytes, formatCompact, formatDuration, formatElapsed, formatRelative, pluralise } from "./format.ts";

test.each([
  [0, "0 ms"],
  [2.84, "2.8 ms"],
  [999.7, "1 s"],
  [1500, "1.5 s"],
  [59_990, "1 min"],
  [200_000, "3 min 20 s"],
  [3_605_000, "1 h"],
  [273_600_000, "3 d 4 h"],
])("%d ms reads as %s", (ms, text) => {
  expect(formatDuration(ms)).toBe(text);
});

test("a hop too quick for the clock is not said to take no time", () => {
  expect([0, 1, 1500].map(formatElapsed)).toEqual(["under 1 ms", "1 ms", "1.5 s"]);
});

test("sizes and counts take the unit that fits", () => {
  expect([0, 1023, 1536, 4 * 1024 ** 2].map(formatBytes)).toEqual(["0 B", "1,023 B", "1.5 KiB", "4 MiB"]);
  expect([0.25, 12_345].map(formatCompact)).toEqual(["0.25", "12.3K"]);
  expect([pluralise(1, "message"), pluralise(1204, "copy", "copies")]).toEqual(["1 message", "1,204 copies"]);
});

test("times read as past or future", () => {
  expect([-500, -90_000, 7_200_000].map((at) => formatRelative(at, 0))).toEqual(["just now", "1 min ago", "in 2 h"]);
});

import { expect, test } from "vitest";
import { holdRows } from "./hold-rows.ts";

const keyOf = (row) => row[0];

test("held rows keep their places while others arrive above and one leaves", () => {
  expect(holdRows(["b1", "c1", "d1"], ["a2", "d2", "b2"], keyOf)).toEqual(["b2", "c1", "d2"]);
});

test("a page loaded later is added below", () => {
  expect(holdRows(["b", "c"], ["a", "b", "c", "d"], keyOf)).toEqual(["b", "c", "d"]);
});

test("a list that has turned over completely adds nothing", () => {
  expect(holdRows(["b", "c"], ["x", "y"], keyOf)).toEqual(["b", "c"]);
});

import { expect, test } from "vitest";
import { changesBetween } from "./rule-changes.ts";
import type { RuleSettings } from "./rule-values.ts";

const first: RuleSettings = {
  description: "",
  conditions: ["a", "b", "c"],
  action: { type: "webhook", endpoint: "shop" },
  stop: false,
};

test("only the lines that changed are shown", () => {
  expect(changesBetween(first, first)).toEqual([]);
  expect(changesBetween(first, { ...first, conditions: ["a", "x", "c"], stop: true })).toEqual([
    { setting: "Conditions", removed: ["b"], added: ["x"] },
    { setting: "Stop", removed: [], added: ["on"] },
  ]);
});

test("a new order is a change", () => {
  expect(changesBetween(first, { ...first, conditions: ["a", "c", "b"] })).toEqual([
    { setting: "Conditions", removed: ["b", "c"], added: ["c", "b"] },
  ]);
});

test("the first version adds everything", () => {
  expect(changesBetween(undefined, first).map(({ setting }) => setting)).toEqual(["Conditions", "Action", "Endpoint"]);
});

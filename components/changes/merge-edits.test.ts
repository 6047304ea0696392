import { expect, test } from "vitest";
import { mergeEdits } from "./merge-edits.ts";

const before = { description: "", conditions: ["a"], type: "webhook", endpoint: "shop", path: "", password: "" };
type Values = typeof before;

function merged(mine: Partial<Values>, theirs: Partial<Values>, unseen: (keyof Values)[] = []) {
  const change = { before, after: { ...before, ...theirs }, unseen };
  return mergeEdits({ values: { ...before, ...mine }, conflicts: [] }, change, [["type", "endpoint", "path"]]);
}

test("changes to different fields both hold, in one group too", () => {
  expect(merged({ description: "mine", path: "/new" }, { conditions: ["a", "b"], endpoint: "crm" })).toEqual({
    values: { ...before, description: "mine", path: "/new", conditions: ["a", "b"], endpoint: "crm" },
    conflicts: [],
  });
});

test("the same list conflicts and keeps what was typed, unless both made the same change", () => {
  expect(merged({ conditions: ["x"] }, { conditions: ["a", "b"], description: "theirs" })).toEqual({
    values: { ...before, conditions: ["x"], description: "theirs" },
    conflicts: ["conditions"],
  });
  expect(merged({ conditions: ["x"] }, { conditions: ["x"] }).conflicts).toEqual([]);
});

test("a conflict outlives a later change to another field", () => {
  const after = { ...before, description: "theirs" };
  const change = { before: after, after: { ...after, path: "/later" }, unseen: [] };
  expect(mergeEdits(merged({ description: "mine" }, after), change)).toEqual({
    values: { ...before, description: "mine", path: "/later" },
    conflicts: ["description"],
  });
});

test("an edit that the other's change of type would silently drop is a conflict, either way round", () => {
  const forward = { type: "forward", endpoint: "" };
  expect(merged({ path: "/new" }, forward)).toEqual({
    values: { ...before, path: "/new" },
    conflicts: ["type", "endpoint", "path"],
  });
  expect(merged({ type: "forward" }, { path: "/new" }).conflicts).toEqual(["type", "path"]);
  expect(merged({ description: "mine" }, forward).conflicts).toEqual([]);
});

test("a secret conflicts only when both have changed it", () => {
  expect(merged({ password: "mine" }, {}, ["password"]).conflicts).toEqual(["password"]);
  expect(merged({ description: "mine" }, {}, ["password"]).conflicts).toEqual([]);
});

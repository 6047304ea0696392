import { expect, test } from "vitest";
import { repeatedNames } from "./repeated-names.ts";

test("a name that is given again, in any case, is at fault, and blank rows are not", () => {
  const entries = ["X-Shop", "", "other", "", "x-shop"].map((name): [string, string] => [name, "1"]);
  expect(repeatedNames(entries, "header")).toEqual([
    ...Array(4).fill(undefined),
    '"x-shop" is already the name of header 1. Give it once, with all its values.',
  ]);
});

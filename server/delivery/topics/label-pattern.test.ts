import * as fc from "fast-check";
import { expect, test } from "vitest";
import { keyOfPattern, keysOfLabel, wantsLabel } from "./label-pattern.ts";

test.for([
  ["invoice.*", "invoice.paid", true],
  ["invoice.*", "invoice.line.added", true],
  ["invoice.*", "invoices", false],
  ["*.paid", "invoice.paid", true],
  ["*", "", true],
  ["Sport/#", "Sport", true],
  ["Sport/#", "Sport/Tennis/Results", true],
  ["#/Results", "Sport/Tennis/Results", true],
  ["#/Results", "Results/Old", false],
  ["Sport/+", "Sport/Tennis", true],
  ["Sport/+", "Sport", false],
  ["Sport/+", "Sport/Tennis/Results", false],
  ["Sport/#/Results/+", "Sport/Results/Results/2027", true],
  ["C#/+", "C#/news", true],
  ["C#", "C", false],
] as const)("%s on %s is %s", ([pattern, label, wanted]) => {
  expect(wantsLabel([pattern], label)).toBe(wanted);
});

test("the index finds every pattern that matches", () => {
  const text = (...parts: string[]) => fc.string({ unit: fc.constantFrom(...parts), maxLength: 6 });
  fc.assert(
    fc.property(text("a", "b", ".", "/", "*", "+", "#"), text("a", "b", ".", "/", "#"), (pattern, label) => {
      if (wantsLabel([pattern], label)) expect(keysOfLabel(label)).toContain(keyOfPattern(pattern));
    }),
    { numRuns: 20_000, seed: 1 },
  );
});

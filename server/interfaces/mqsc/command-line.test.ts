import * as fc from "fast-check";
import { expect, test } from "vitest";
import { joinCommandLine, splitCommandLine } from "./command-line.ts";

test("any program and arguments survive being shown as APPLICID and defined again", async () => {
  const unit = fc.constantFrom(..."a \"'\\&$;>", "C:\\", ".exe");
  const words = fc.tuple(fc.string({ unit, minLength: 1 }), fc.array(fc.string({ unit }), { maxLength: 3 }));
  await fc.assert(
    fc.asyncProperty(words, async ([program, args]) => {
      expect(splitCommandLine(joinCommandLine([program, ...args]))).toEqual([program, ...args]);
    }),
    { seed: 1414, numRuns: 3000 },
  );
});

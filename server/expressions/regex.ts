import { RE2JS } from "@bufbuild/re2";
import type { Budget } from "./budget.ts";
import { Failure, failed } from "./values.ts";

const maxPatternLength = 1000;
const maxInstructions = 5000;
/** Matching is linear in the text, and at worst also in the size of the compiled pattern. */
const instructionsPerStep = 32;
const stepsToCompile = 20_000;

export type Matcher = (text: string, budget: Budget) => boolean;

export function compileRegex(pattern: string): Matcher | Failure {
  if (pattern.length > maxPatternLength) return failed(`A pattern can have at most ${maxPatternLength} characters`);
  try {
    const regex = RE2JS.compile(pattern);
    const instructions = regex.re2().prog.numInst();
    if (instructions > maxInstructions) return failed("The pattern is too complex: use smaller {n} repeats");
    return (text, budget) => {
      budget.spend(10 + text.length * Math.ceil(instructions / instructionsPerStep));
      return regex.test(text);
    };
  } catch (error) {
    const cause = error instanceof Error ? error.message : "";
    return failed(`${cause}. Patterns use RE2 syntax, which has no look-around and no back-references`);
  }
}

/** For a pattern that is only known once there is a message. */
export function matchesPattern(text: string, pattern: string, budget: Budget): boolean | Failure {
  budget.spend(stepsToCompile * (1 + pattern.length / 10));
  const matcher = compileRegex(pattern);
  return matcher instanceof Failure ? matcher : matcher(text, budget);
}

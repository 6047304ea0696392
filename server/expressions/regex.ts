import { RE2JS } from "@bufbuild/re2";
import type { Budget } from "./budget.ts";
import { Failure, failed } from "./values.ts";

const maxPatternLength = 1000;
const maxInstructions = 5000;
const stepsPerVisit = 1;
/** Beside the half step that every character costs, so that an anchored pattern gets through 4 MiB twice. */
const stepsPerAnchorCheck = 0.5;
const stepsToCompile = 5000;
const stepsToCompileInstruction = 100;
/** Up to here a match is charged for its worst case, and not metered. */
const unmeteredSteps = 100_000;

export type Matcher = (text: string, budget: Budget) => boolean;

export function compileRegex(pattern: string): Matcher | Failure {
  const shared = compile(pattern.normalize());
  if (shared instanceof Failure) return shared;
  const instructions = shared.re2().prog.numInst();
  if (instructions > maxInstructions)
    return failed(
      `The pattern is too complex: it compiles to over ${maxInstructions} instructions. Use smaller {n} repeats`,
    );
  const copies = new WeakMap<Budget, RE2JS>();
  return (text, budget) => {
    budget.spend(10 + text.length / 2);
    const worstCase = text.length * instructions * stepsPerVisit;
    if (budget.spent + worstCase < unmeteredSteps) {
      budget.spend(worstCase);
      return shared.test(text);
    }
    const copy = copies.get(budget) ?? metered(RE2JS.compile(shared.pattern()), budget);
    copies.set(budget, copy);
    return copy.test(text);
  };
}

/** For a pattern that is only known once there is a message. */
export function matchesPattern(text: string, pattern: string, budget: Budget): boolean | Failure {
  budget.spend(stepsToCompile + pattern.length * stepsToCompileInstruction);
  const regex = compile(pattern);
  if (regex instanceof Failure) return regex;
  budget.spend(text.length / 2);
  return metered(regex, budget).test(text);
}

function compile(pattern: string): RE2JS | Failure {
  if (pattern.length > maxPatternLength) return failed(`A pattern can have at most ${maxPatternLength} characters`);
  try {
    return RE2JS.compile(pattern);
  } catch (error) {
    const cause = error instanceof Error ? error.message : "";
    return failed(`${cause}. Patterns use RE2 syntax, which has no look-around and no back-references`);
  }
}

/**
 * Matching is linear, but a character costs from one table look-up to a visit of every instruction. Visits are counted
 * on a fresh copy, since a shared one caches states and would make the count depend on earlier messages.
 */
function metered(regex: RE2JS, budget: Budget): RE2JS {
  const { prog } = regex.re2();
  budget.spend(stepsToCompile + prog.numInst() * stepsToCompileInstruction);
  const getInst = prog.getInst.bind(prog);
  prog.getInst = (address) => {
    budget.spend(stepsPerVisit);
    return getInst(address);
  };
  rememberAnchors(regex, budget);
  return regex;
}

/** The library works out at every character what `^`, `$` and `\b` lead to, which costs ten times the rest of its work. */
function rememberAnchors(regex: RE2JS, budget: Budget): void {
  const { dfa } = regex.re2();
  const resolve = dfa.resolveEmptyWidth.bind(dfa);
  const known = new Map<Int32Array, ReturnType<typeof resolve>[]>();
  dfa.resolveEmptyWidth = (state, context) => {
    budget.spend(stepsPerAnchorCheck);
    let byContext = known.get(state);
    if (!byContext) {
      byContext = [];
      known.set(state, byContext);
    }
    byContext[context] ??= resolve(state, context);
    return byContext[context];
  };
}

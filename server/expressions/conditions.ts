import { compileExpression, type Watcher } from "./compile.ts";
import { Evaluation, failureOf, type Program } from "./evaluation.ts";
import { truthOf } from "./logic.ts";
import type { Names, Subject } from "./subject.ts";
import { invalidExpression } from "./syntax.ts";
import type { Failure } from "./values.ts";

const maxConditions = 100;

export type Conditions = readonly { source: string; program: Program }[];

export type Verdict =
  | { kind: "match" }
  | { kind: "noMatch"; condition: number; absent?: string }
  | { kind: "error"; condition: number; message: string };

export function compileConditions(sources: readonly string[]): Conditions {
  if (sources.length > maxConditions) {
    const origin = { field: `conditions.${maxConditions}`, offset: 0 };
    throw invalidExpression(`A rule can have at most ${maxConditions} conditions`, origin);
  }
  return sources.map((source, index) => ({ source, program: compileCondition(source, index) }));
}

export function compileCondition(source: string, index: number, watcher?: Watcher): Program {
  return compileExpression(source, { field: `conditions.${index}`, offset: 0 }, watcher);
}

export function testCondition(program: Program, evaluation: Evaluation): boolean | Failure {
  try {
    return truthOf(program(evaluation), evaluation);
  } catch (error) {
    return failureOf(error);
  }
}

/** Stops at the first condition that does not hold. The conditions share one budget. Never throws. */
export function evaluateConditions(conditions: Conditions, subject: Subject, names: Names): Verdict {
  const evaluation = new Evaluation(subject, names);
  let condition = 0;
  for (const { program } of conditions) {
    const truth = testCondition(program, evaluation);
    if (truth === false) return { kind: "noMatch", condition };
    if (truth !== true) {
      return truth.kind === "absent"
        ? { kind: "noMatch", condition, absent: truth.message }
        : { kind: "error", condition, message: truth.message };
    }
    condition++;
  }
  return { kind: "match" };
}

import { compileExpression } from "../../expressions/compile.ts";
import { type Conditions, evaluateConditions } from "../../expressions/conditions.ts";
import type { Subject } from "../../expressions/subject.ts";
import type { Evaluator, Question } from "./evaluate-each.ts";

/** An object, so that all the questions of one search share what is compiled, in a thread too. */
export interface Filter {
  source: string;
}

const NO_NAMES = { trigger: "", rule: "" };
const compiled = new WeakMap<Filter, Conditions>();

/** Refuses a filter that does not compile. */
export function compileFilter(filter: Filter): Conditions {
  const { source } = filter;
  const conditions = compiled.get(filter) ?? [
    { source, program: compileExpression(source, { field: "filter", offset: 0 }) },
  ];
  compiled.set(filter, conditions);
  return conditions;
}

export function passesFilter({ filter }: Question & { filter: Filter }, subject: Subject): boolean {
  return evaluateConditions(compileFilter(filter), subject, NO_NAMES).kind === "match";
}

export const filterEvaluator: Evaluator<Question & { filter: Filter }, boolean> = {
  moduleUrl: import.meta.url,
  answer: passesFilter,
};

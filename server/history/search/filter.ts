import { compileExpression } from "../../expressions/compile.ts";
import { type Conditions, evaluateConditions } from "../../expressions/conditions.ts";
import type { Subject } from "../../expressions/subject.ts";
import type { Evaluator, Question } from "./evaluate-each.ts";
import { matchText, type TextMatch } from "./match-text.ts";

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

interface SearchQuestion extends Question {
  filter: Filter | undefined;
  /** Absent if no text is looked for, or the message is known to have it. */
  matcher: RegExp | undefined;
  originId: string | undefined;
}

/** False, or true, or where the message has the text. */
export type SearchVerdict = boolean | TextMatch;

export function passesSearch({ filter, matcher, originId }: SearchQuestion, subject: Subject): SearchVerdict {
  const match = matcher ? matchText(matcher, subject, originId) : true;
  if (!match || !filter) return match ?? false;
  return evaluateConditions(compileFilter(filter), subject, NO_NAMES).kind === "match" && match;
}

export const searchEvaluator: Evaluator<SearchQuestion, SearchVerdict> = {
  moduleUrl: import.meta.url,
  answer: passesSearch,
};

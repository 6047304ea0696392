import type { RuleSettings } from "../../catalog/settings/rule.ts";
import { compileRule } from "../../delivery/rules/compile-rule.ts";
import { renderAction } from "../../delivery/rules/render-action.ts";
import { compileConditions } from "../../expressions/conditions.ts";
import { type ConditionExplanation, explainConditions } from "../../expressions/explain.ts";
import type { Names, Subject } from "../../expressions/subject.ts";
import type { Evaluator, Question } from "../search/evaluate-each.ts";

const PREVIEW_BYTES = 4096;

/** A subscription is asked about its conditions as a rule is. */
export type RuleQuestion = Question & { names: Names } & (
    | { part: "conditions"; conditions: string[] }
    | { part: "action"; rule: RuleSettings }
  );

export interface RuleAnswer {
  conditions?: ConditionExplanation[];
  /** What the action built, with the start of the body. Absent if a template failed. */
  request?: { contentType: string; headers?: Record<string, string>; body: string; size: number };
  ms: number;
}

export function previewOf(body: Buffer): { body: string; size: number } {
  return { body: body.toString("utf8", 0, PREVIEW_BYTES), size: body.length };
}

function requestOf(rule: RuleSettings, names: Names, subject: Subject): RuleAnswer["request"] {
  const content = renderAction(compileRule(rule), subject, names);
  if (content.kind !== "content") return undefined;
  const { body = subject.facts.body, contentType = subject.facts.contentType, headers } = content;
  return { contentType, headers, ...previewOf(body) };
}

export function runRuleAgain(question: RuleQuestion, subject: Subject): RuleAnswer {
  const began = performance.now();
  const answer =
    question.part === "action"
      ? { request: requestOf(question.rule, question.names, subject) }
      : { conditions: explainConditions(compileConditions(question.conditions), subject, question.names) };
  return { ...answer, ms: performance.now() - began };
}

export const ruleEvaluator: Evaluator<RuleQuestion, RuleAnswer> = { moduleUrl: import.meta.url, answer: runRuleAgain };

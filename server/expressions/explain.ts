import { z } from "zod";
import { type Conditions, compileCondition, testCondition } from "./conditions.ts";
import { Evaluation, failureOf } from "./evaluation.ts";
import type { Names, Subject } from "./subject.ts";
import type { Value } from "./values.ts";
import { writeJson } from "./write-value.ts";

const maxValues = 20;
const maxValueLength = 200;

export const ConditionExplanation = z.object({
  source: z.string(),
  result: z.enum(["true", "false", "absent", "error", "notReached"]),
  /** What was absent, or what went wrong. */
  detail: z.string().optional(),
  /** Each value is JSON, cut short with `…`. Inside a loop it is the last one seen. */
  values: z.array(z.object({ expression: z.string(), value: z.string() })),
});
export type ConditionExplanation = z.infer<typeof ConditionExplanation>;

/** Runs the conditions as `evaluateConditions` does, on the same budget, and notes what they read. */
export function explainConditions(conditions: Conditions, subject: Subject, names: Names): ConditionExplanation[] {
  const evaluation = new Evaluation(subject, names);
  let reached = true;
  return conditions.map(({ source }, index): ConditionExplanation => {
    if (!reached) return { source, result: "notReached", values: [] };
    const seen = new Map<string, Value>();
    const program = compileCondition(source, index, (expression, value) => seen.set(expression, value));
    const truth = testCondition(program, evaluation);
    reached = truth === true;
    const values = [...seen].slice(0, maxValues).map(([expression, value]) => ({ expression, value: preview(value) }));
    if (typeof truth === "boolean") return { source, result: `${truth}`, values };
    return { source, result: truth.kind, detail: truth.message, values };
  });
}

function preview(value: Value): string {
  try {
    const json = writeJson(value, maxValueLength);
    return json.length > maxValueLength ? `${json.slice(0, maxValueLength).toWellFormed()}…` : json;
  } catch (error) {
    return failureOf(error).message;
  }
}

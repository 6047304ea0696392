import { z } from "zod";
import type { Lookup } from "../../catalog/kinds.ts";
import { requireReference } from "../../catalog/missing.ts";
import { Action, RuleSettings } from "../../catalog/settings/rule.ts";
import { compileCondition } from "../../expressions/conditions.ts";
import { Refusal } from "../../platform/errors.ts";
import { type CompiledRule, compileRule } from "./compile-rule.ts";

/** A rule as far as it has been written. */
export const RuleDraft = z.strictObject({
  conditions: RuleSettings.shape.conditions.unwrap().optional(),
  action: Action.optional(),
});
export type RuleDraft = z.infer<typeof RuleDraft>;

export const DraftError = z.object({
  field: z.string().describe("A dotted path, such as conditions.0 or action.body."),
  offset: z.int().describe("Where in that field's text, counted from 0."),
  message: z.string(),
});
type DraftError = z.infer<typeof DraftError>;

export function compileAction(action: Action): CompiledRule {
  return compileRule({ description: "", conditions: [], action, stop: false });
}

function errorsOf(check: () => unknown): DraftError[] {
  try {
    check();
    return [];
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    return [{ field: error.details.field ?? "", offset: error.details.offset ?? 0, message: error.message }];
  }
}

/** The action once for each of its templates, without the others, so that one fault does not hide the next. */
function withEachTemplate(action: Action): Action[] {
  const args = action.type === "command" ? action.args : [];
  const bare = { ...action, body: undefined, path: undefined, label: undefined, headers: undefined, args: [] };
  const parts = [
    ...Object.entries(action).filter(([field]) => ["body", "path", "label"].includes(field)),
    ...Object.entries(action.headers ?? {}).map(([name, value]) => ["headers", { [name]: value }] as const),
    ...args.map((_, own) => ["args", args.map((source, index) => (index === own ? source : ""))] as const),
  ];
  return parts.map(([field, value]) => ({ ...bare, [field]: value }));
}

/** All that saving the draft would refuse. */
export function checkDraft(lookup: Lookup, { conditions = [], action }: RuleDraft): DraftError[] {
  const checks: (() => unknown)[] = conditions.map((source, index) => () => compileCondition(source, index));
  if (action?.type === "webhook")
    checks.push(() => requireReference(lookup, "endpoint", { name: action.endpoint }, "action.endpoint"));
  for (const part of action ? withEachTemplate(action) : []) checks.push(() => compileAction(part));
  return checks.flatMap(errorsOf);
}

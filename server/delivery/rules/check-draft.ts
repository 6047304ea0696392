import { z } from "zod";
import type { Meaning } from "../../catalog/actions/action-type.ts";
import { Action, meaningOf } from "../../catalog/actions/actions.ts";
import type { Lookup } from "../../catalog/kinds.ts";
import { requireReference } from "../../catalog/missing.ts";
import { RuleSettings } from "../../catalog/settings/rule.ts";
import { compileCondition } from "../../expressions/conditions.ts";
import { Refusal } from "../../platform/errors.ts";
import { compileSetting } from "./compile-rule.ts";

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

function errorsOf(check: () => unknown): DraftError[] {
  try {
    check();
    return [];
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    return [{ field: error.details.field ?? "", offset: error.details.offset ?? 0, message: error.message }];
  }
}

/** Refuses an action that calls an endpoint which does not exist. */
export function requireEndpoint(lookup: Lookup, { effect }: Meaning): void {
  if (effect.kind === "call")
    requireReference(lookup, "endpoint", { name: effect.endpoint.name }, `action.${effect.endpoint.field}`);
}

/** All that saving the draft would refuse. Each part is checked alone, so that one fault does not hide the next. */
export function checkDraft(lookup: Lookup, { conditions = [], action }: RuleDraft): DraftError[] {
  const checks: (() => unknown)[] = conditions.map((source, index) => () => compileCondition(source, index));
  if (action) {
    const meaning = meaningOf(action);
    checks.push(() => requireEndpoint(lookup, meaning));
    for (const setting of meaning.templates) checks.push(() => compileSetting(setting, meaning));
  }
  return checks.flatMap(errorsOf);
}

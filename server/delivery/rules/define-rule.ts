import type { z } from "zod";
import { meaningOf } from "../../catalog/actions/actions.ts";
import type { Draft } from "../../catalog/draft.ts";
import { triggersByRule } from "../../catalog/indexes.ts";
import type { Entry, Lookup, Ref } from "../../catalog/kinds.ts";
import { TenantRef } from "../../catalog/refs.ts";
import { requireProgramPath } from "../../catalog/settings/require-program-path.ts";
import { RuleSettings } from "../../catalog/settings/rule.ts";
import { Refusal } from "../../platform/errors.ts";
import { requireEndpoint } from "./check-draft.ts";
import { compileRule } from "./compile-rule.ts";
import { requireRuleTargets } from "./require-rule-targets.ts";

export const RuleInput = RuleSettings.extend(TenantRef.shape);

export function triggersUsing(lookup: Lookup, rule: string): Entry<"trigger">[] {
  return lookup.where(triggersByRule, rule);
}

export function defineRule(draft: Draft, { name, ...settings }: z.infer<typeof RuleInput>): void {
  compileRule(settings);
  const meaning = meaningOf(settings.action);
  requireEndpoint(draft, meaning);
  const { effect } = meaning;
  if (effect.kind === "puts" && effect.command) requireProgramPath(effect.command.program, "action.program");
  draft.put("rule", { name }, settings);
  if (draft.scope.allows("send") && draft.scope.allows("peek")) return;
  for (const { manager, settings: trigger } of triggersUsing(draft, name)) {
    draft.scope.require("peek", { name: trigger.queue, manager });
    requireRuleTargets(draft, draft.scope, name, manager);
  }
}

export function deleteRule(draft: Draft, ref: Ref): void {
  const [trigger] = triggersUsing(draft, ref.name);
  if (trigger)
    throw new Refusal(
      "in_use",
      `The rule "${ref.name}" is attached to the trigger "${trigger.name}". Detach it first.`,
    );
  draft.remove("rule", ref);
}

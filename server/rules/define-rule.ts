import type { z } from "zod";
import { Catalog } from "../catalog/catalog.ts";
import type { Draft } from "../catalog/draft.ts";
import type { Entry, Lookup, Ref } from "../catalog/kinds.ts";
import { requireReference } from "../catalog/missing.ts";
import { TenantRef } from "../catalog/refs.ts";
import { RuleSettings } from "../catalog/settings/rule.ts";
import { Refusal } from "../platform/errors.ts";
import { compileRule } from "./compile-rule.ts";
import { requireRuleTargets } from "./require-rule-targets.ts";

export const RuleInput = RuleSettings.extend(TenantRef.shape);

/** For each rule's name, the triggers that it is attached to. */
function triggersByRule(lookup: Lookup): Map<string, Entry<"trigger">[]> {
  const byRule = new Map<string, Entry<"trigger">[]>();
  for (const trigger of lookup.all("trigger")) {
    for (const rule of trigger.settings.rules) if (!byRule.get(rule)?.push(trigger)) byRule.set(rule, [trigger]);
  }
  return byRule;
}

export function triggersUsing(lookup: Lookup, rule: string): Entry<"trigger">[] {
  return (lookup instanceof Catalog ? lookup.derived(triggersByRule) : triggersByRule(lookup)).get(rule) ?? [];
}

export function defineRule(draft: Draft, { name, ...settings }: z.infer<typeof RuleInput>): void {
  compileRule(settings);
  const { action } = settings;
  if (action.type === "webhook") requireReference(draft, "endpoint", { name: action.endpoint }, "action.endpoint");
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

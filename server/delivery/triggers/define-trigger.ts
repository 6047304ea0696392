import type { z } from "zod";
import type { Draft } from "../../catalog/draft.ts";
import { requireReference } from "../../catalog/missing.ts";
import { ManagerRef } from "../../catalog/refs.ts";
import { TriggerSettings } from "../../catalog/settings/trigger.ts";
import { Refusal } from "../../platform/errors.ts";
import { requireRuleTargets } from "../rules/require-rule-targets.ts";

export const TriggerInput = TriggerSettings.extend(ManagerRef.shape);

export function defineTrigger(draft: Draft, { name, manager, ...settings }: z.infer<typeof TriggerInput>): void {
  const { scope } = draft;
  const queue = { name: settings.queue, manager };
  const watched = draft.find("trigger", name, manager)?.settings.queue;
  if (watched) scope.require("manage", { name: watched, manager });
  scope.require("manage", queue);
  scope.require("peek", queue);
  if (settings.processing !== "peek") scope.require("receive", queue);
  // A trigger that has outlived its queue can still be edited.
  if (watched !== queue.name) requireReference(draft, "queue", queue, "queue");
  const type = draft.find("queue", queue.name, manager)?.settings.type ?? "local";
  if (type !== "local") {
    const message = `"${queue.name}" is ${type === "alias" ? "an" : "a"} ${type}${type === "topic" ? "" : " queue"}. A trigger watches a local queue, on that queue's own manager.`;
    throw new Refusal("invalid_reference", message, { field: "queue" });
  }
  settings.rules.forEach((rule, index) => {
    requireReference(draft, "rule", { name: rule }, `rules.${index}`);
    requireRuleTargets(draft, scope, rule, manager);
  });
  draft.put("trigger", { name, manager }, settings);
}

export function deleteTrigger(draft: Draft, ref: ManagerRef): void {
  draft.scope.require("manage", { name: draft.get("trigger", ref).settings.queue, manager: ref.manager });
  draft.remove("trigger", ref);
}

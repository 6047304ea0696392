import type { z } from "zod";
import type { SettingsFollower } from "../../catalog/change-settings.ts";
import type { Draft } from "../../catalog/draft.ts";
import type { Entry } from "../../catalog/kinds.ts";
import { requireReference } from "../../catalog/missing.ts";
import { formatAddress, parseAddress } from "../../catalog/names.ts";
import { ManagerRef } from "../../catalog/refs.ts";
import { TriggerSettings } from "../../catalog/settings/trigger.ts";
import { movedTriggers, requireWatchable, watchedName } from "../../catalog/watched-queue.ts";
import type { QueueName } from "../../identity/tenants/grants.ts";
import type { Scope } from "../../identity/tenants/scope.ts";
import { Refusal } from "../../platform/errors.ts";
import { requireRuleTargets } from "../rules/require-rule-targets.ts";

export const TriggerInput = TriggerSettings.extend(ManagerRef.shape);

/** A trigger acts with no token, so whoever sets it on a queue must be allowed to do all that it does there. */
function requireWatching(scope: Scope, { processing }: TriggerSettings, queue: QueueName): void {
  scope.require("manage", queue);
  scope.require("peek", queue);
  if (processing !== "peek") scope.require("receive", queue);
}

export function defineTrigger(draft: Draft, { name, manager, ...settings }: z.infer<typeof TriggerInput>): void {
  const { scope } = draft;
  const saved = draft.find("trigger", name, manager);
  if (saved) scope.require("manage", watchedName(draft, saved));
  const queue = watchedName(draft, { manager, settings });
  // The name as given is checked too: it may be a remote queue, which the trigger would watch if it were made local.
  for (const it of [parseAddress(settings.queue, manager), queue]) requireWatching(scope, settings, it);
  // A trigger that has outlived its queue can still be edited.
  if (saved?.settings.queue !== settings.queue) requireWatchable(draft, { manager, settings });
  settings.rules.forEach((rule, index) => {
    requireReference(draft, "rule", { name: rule }, `rules.${index}`);
    requireRuleTargets(draft, scope, rule, queue.manager);
  });
  draft.put("trigger", { name, manager }, settings);
}

export function deleteTrigger(draft: Draft, ref: ManagerRef): void {
  draft.scope.require("manage", watchedName(draft, draft.get("trigger", ref)));
  draft.remove("trigger", ref);
}

function requireMove(draft: Draft, trigger: Entry<"trigger">, from: QueueName): void {
  const { scope } = draft;
  const { settings, manager } = trigger;
  const to = watchedName(draft, trigger);
  scope.require("manage", from);
  // The trigger now watches the very name in its settings, which was checked when the trigger was made.
  if (formatAddress(to) === formatAddress(parseAddress(settings.queue, manager))) return;
  requireWatching(scope, settings, to);
  for (const rule of settings.rules) requireRuleTargets(draft, scope, rule, to.manager);
}

/** Pointing a remote queue elsewhere moves the triggers that name it, and so needs the permissions for moving them. */
export const refuseForbiddenMoves: SettingsFollower = async ({ catalog, draft, changes }) => {
  for (const trigger of movedTriggers(catalog, draft, changes)) {
    try {
      requireMove(draft, trigger, watchedName(catalog, trigger));
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      throw new Refusal(error.code, `This change would move a trigger to another queue. ${error.message}`);
    }
  }
  return undefined;
};

import { counted } from "../../../common/counted.ts";
import { queuesByProcess, triggersByRule } from "../../catalog/indexes.ts";
import { type Definition, keyOf } from "../../catalog/kinds.ts";
import { addressFrom } from "../../catalog/names.ts";
import { watchedName, watchedQueue, whyUnwatchable } from "../../catalog/watched-queue.ts";
import type { Facts } from "./facts.ts";
import { failingLately } from "./of-queue.ts";
import type { Condition } from "./states.ts";
import { waiting } from "./wording.ts";

function traffic(facts: Facts, { settings, manager }: Definition<"trigger">, queue: Definition<"queue">): Condition {
  const name = addressFrom(manager, queue);
  const lately = facts.lately(queue);
  const handled = settings.processing === "peek" ? lately.arrived : lately.consumed;
  if (handled > 0) {
    const summary = `It watches "${name}", which had ${counted(handled, "message")} in the last minute.`;
    return { state: "working", summary };
  }
  return facts.stateOf(queue).arrived > 0
    ? { state: "idle", summary: `It watches "${name}", and has finished no message in the last minute.` }
    : { state: "untried", summary: `It watches "${name}", which has had no message yet.` };
}

export function triggerConditions(facts: Facts, trigger: Definition<"trigger">): Condition[] {
  const { settings, manager, updatedAt } = trigger;
  const queue = watchedQueue(facts.catalog, trigger);
  const { depth = 0, unmatched = 0 } = queue ? facts.stateOf(queue) : {};
  const takes = settings.processing !== "peek";
  if (!settings.enabled)
    return [{ state: "disabled", summary: `It is disabled.${waiting(takes ? depth : 0)}`, since: updatedAt }];
  if (!queue) {
    const wanted = addressFrom(manager, watchedName(facts.catalog, trigger));
    const summary =
      wanted === settings.queue
        ? `It waits for a local queue "${wanted}" to be made.`
        : `It watches nothing. ${whyUnwatchable(facts.catalog, trigger, false)}`;
    return [{ state: "brokenLink", summary }];
  }
  const conditions = [...failingLately(facts, queue), traffic(facts, trigger, queue)];
  if (takes && unmatched > 0) {
    const summary = `It has left ${counted(unmatched, "message")} on "${queue.name}" that no rule matched.`;
    conditions.push({ state: "unmatched", summary, messages: unmatched, cause: queue });
  }
  if (settings.rules.length === 0)
    conditions.push({ state: "unused", summary: "It has no rules, so nothing matches." });
  return conditions;
}

export function ruleConditions({ catalog }: Facts, { name }: Definition<"rule">): Condition[] {
  const triggers = catalog.where(triggersByRule, name);
  const enabled = triggers.filter(({ settings }) => settings.enabled).length;
  if (enabled > 0) return [{ state: "configured", summary: `It is run by ${counted(enabled, "enabled trigger")}.` }];
  const summary = `It sees no messages, since ${triggers.length > 0 ? "its triggers are disabled" : "no trigger has it"}.`;
  return [{ state: "unused", summary }];
}

export function processConditions({ catalog }: Facts, { name, manager }: Definition<"process">): Condition[] {
  const queues = catalog
    .where(queuesByProcess, keyOf("process", name, manager))
    .filter(({ settings }) => settings.triggering?.enabled && settings.triggering.type !== "none").length;
  return queues > 0
    ? [{ state: "configured", summary: `It is started by the triggering of ${counted(queues, "queue")}.` }]
    : [{ state: "unused", summary: "It is never started, since no queue with triggering on names it." }];
}

import { crc32 } from "node:zlib";
import type { Catalog } from "./catalog.ts";
import { triggersByQueue } from "./indexes.ts";
import { type Definition, keyOf } from "./kinds.ts";
import { DEFAULT_INITIATION_QUEUE } from "./names.ts";
import { RuleSettings } from "./settings/rule.ts";
import { serializes, TriggerSettings } from "./settings/trigger.ts";

export interface WatchingTrigger {
  trigger: Definition<"trigger">;
  rules: Definition<"rule">[];
}

/** What a queue's enabled triggers ask of it, taken together. */
export interface Watch {
  /** In order of creation. */
  triggers: WatchingTrigger[];
  retrieving: boolean;
  serialized: boolean;
  /** Changes when a trigger or one of its rules does. 0 when no trigger is enabled. */
  stamp: number;
}

const UNWATCHED: Watch = { triggers: [], retrieving: false, serialized: false, stamp: 0 };

function describeWatch(catalog: Catalog, queue: Definition<"queue">): Watch {
  const enabled = catalog
    .where(triggersByQueue, keyOf("queue", queue.name, queue.manager))
    .filter(({ settings }) => settings.enabled);
  if (enabled.length === 0) return UNWATCHED;
  const triggers = enabled
    .toSorted((a, b) => a.createdVersion - b.createdVersion)
    .map((trigger) => ({ trigger, rules: trigger.settings.rules.flatMap((name) => catalog.find("rule", name) ?? []) }));
  const revisions = triggers.flatMap(({ trigger, rules }) =>
    [trigger, ...rules].map((it) => `${it.id}.${it.revision}`),
  );
  return {
    triggers,
    retrieving: enabled.some(({ settings }) => settings.processing !== "peek"),
    serialized: enabled.some(({ settings }) => serializes(settings)),
    stamp: crc32(revisions.join()) || 1,
  };
}

export function watchOf(catalog: Catalog, queue: Definition<"queue">): Watch {
  return catalog.derivedFor(describeWatch, queue);
}

/** Stands for the rule's version in the built-in monitor's action, whose trigger is a process and whose rule is an endpoint. */
export const BUILT_IN = -1;

/**
 * The built-in monitor calls an endpoint as a retrieving trigger with one webhook rule would, so a lane does the work.
 * This gives that trigger for the monitor's action, and nothing for any other.
 */
export function builtInMonitor(
  catalog: Catalog,
  action: { trigger: number; rule: number },
): WatchingTrigger | undefined {
  const process = catalog.byId("process", action.trigger);
  const endpoint = process && catalog.byId("endpoint", action.rule);
  if (!process || !endpoint) return undefined;
  const settings = RuleSettings.parse({ action: { type: "webhook", endpoint: endpoint.name } });
  return {
    trigger: { ...process, kind: "trigger", settings: TriggerSettings.parse({ queue: DEFAULT_INITIATION_QUEUE }) },
    rules: [{ ...endpoint, kind: "rule", revision: BUILT_IN, settings }],
  };
}

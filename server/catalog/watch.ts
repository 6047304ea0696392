import { crc32 } from "node:zlib";
import type { Catalog } from "./catalog.ts";
import type { Definition } from "./kinds.ts";
import { serializes } from "./settings/trigger.ts";
import { triggersOn } from "./watched-queue.ts";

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
  /** Changes with whatever could change a verdict on a waiting message. 0 when no trigger is enabled. */
  fingerprint: number;
}

export const UNWATCHED: Watch = { triggers: [], retrieving: false, serialized: false, fingerprint: 0 };

/** A topic's lane takes every message, whatever subscriptions there are. */
export const TOPIC_WATCH: Watch = { triggers: [], retrieving: true, serialized: false, fingerprint: -1 };

/** Descriptions and actions are left out: a message that has matched keeps the action of that rule version. */
function verdictSettings({ trigger, rules }: WatchingTrigger): unknown[] {
  const { processing, serialized, unmatched } = trigger.settings;
  const own = [trigger.id, trigger.createdVersion, processing, serialized, unmatched];
  return [own, rules.map(({ id, settings }) => [id, settings.conditions, settings.stop])];
}

function describeWatch(catalog: Catalog, queue: Definition<"queue">): Watch {
  if (queue.settings.type === "topic") return TOPIC_WATCH;
  const enabled = triggersOn(catalog, queue).filter(({ settings }) => settings.enabled);
  if (enabled.length === 0) return UNWATCHED;
  const triggers = enabled
    .toSorted((a, b) => a.createdVersion - b.createdVersion)
    .map((trigger) => ({ trigger, rules: trigger.settings.rules.flatMap((name) => catalog.find("rule", name) ?? []) }));
  return {
    triggers,
    retrieving: enabled.some(({ settings }) => settings.processing !== "peek"),
    serialized: enabled.some(({ settings }) => serializes(settings)),
    fingerprint: crc32(JSON.stringify(triggers.map(verdictSettings))) || 1,
  };
}

export function watchOf(catalog: Catalog, queue: Definition<"queue">): Watch {
  return catalog.derivedFor(describeWatch, queue);
}

export function isWatchedBy({ triggers }: Watch, triggerId: number): boolean {
  return triggers.some(({ trigger }) => trigger.id === triggerId);
}

import { crc32 } from "node:zlib";
import type { Catalog } from "../../catalog/catalog.ts";
import { type Definition, type Index, keyOf } from "../../catalog/kinds.ts";
import { describeMissing } from "../../catalog/missing.ts";
import { CHANNEL_INITIATION_QUEUE, DEFAULT_INITIATION_QUEUE } from "../../catalog/names.ts";
import { lowestCountedPriority, type QueueSettings, type Triggering } from "../../catalog/settings/queue.ts";
import type { TriggeringType } from "../../engine/messages/triggering-steps.ts";
import { resolveName } from "../../engine/routing/resolve-name.ts";

/** A queue's triggering, with what it names looked up. */
export interface Setup {
  queue: Definition<"queue">;
  triggering: Triggering;
  /** Undefined when triggering is switched off. */
  type: TriggeringType | undefined;
  process: Definition<"process"> | undefined;
  initiationName: string;
  initiationQueue: Definition<"queue"> | undefined;
  /** Set where the built-in monitor calls it. */
  endpoint: Definition<"endpoint"> | undefined;
  /** The monitor lives in the server, and so is always there. */
  builtIn: boolean;
  /** What in the settings keeps it from firing. */
  faults: { process?: string; initiationQueue?: string };
  /** Checksums of the triggering settings, and of the queue's others. */
  own: number;
  others: number;
}

function findInitiationQueue(catalog: Catalog, queue: Definition<"queue">, name: string): Definition<"queue"> | string {
  if (!name) return "Its triggering names no initiation queue.";
  // Suggesting near names would search all the queues, for each that has this fault.
  const ref = { name, manager: queue.manager };
  if (!catalog.find("queue", name, queue.manager)) return describeMissing(catalog, "queue", ref, false);
  const route = resolveName(catalog, queue.manager, name);
  if (route.kind === "noRoute") return route.message;
  if (route.destination) return `"${name}" is on another manager, and an initiation queue must be local.`;
  return route.queue.id === queue.id ? "A queue cannot be its own initiation queue." : route.queue;
}

function processFault(
  catalog: Catalog,
  { manager, settings }: Definition<"queue">,
  name: string | null,
): string | undefined {
  if (settings.type === "transmission") return undefined;
  return name ? describeMissing(catalog, "process", { name, manager }, false) : "Its triggering names no process.";
}

function initiationNameOf({ type, triggering }: QueueSettings): string {
  return triggering?.initiationQueue ?? (type === "transmission" ? CHANNEL_INITIATION_QUEUE : DEFAULT_INITIATION_QUEUE);
}

function describeSetup(catalog: Catalog, queue: Definition<"queue">): Setup | undefined {
  if (!queue.settings.triggering || queue.deleted) return undefined;
  const triggering = { ...queue.settings.triggering, minPriority: lowestCountedPriority(queue.settings) };
  const transmission = queue.settings.type === "transmission";
  const initiationName = initiationNameOf(queue.settings);
  const found = findInitiationQueue(catalog, queue, initiationName);
  const initiationQueue = typeof found === "string" ? undefined : found;
  const process = catalog.find("process", triggering.process ?? "", queue.manager);
  const endpoint =
    initiationQueue?.name === DEFAULT_INITIATION_QUEUE
      ? catalog.find("endpoint", process?.settings.endpoint ?? "")
      : undefined;
  return {
    ...{ queue, triggering, process, initiationName, initiationQueue, endpoint },
    type: triggering.enabled && triggering.type !== "none" ? triggering.type : undefined,
    builtIn: transmission || endpoint !== undefined,
    faults: {
      process: process ? undefined : processFault(catalog, queue, triggering.process),
      initiationQueue: typeof found === "string" ? found : undefined,
    },
    own: crc32(JSON.stringify(triggering)),
    others: crc32(JSON.stringify({ ...queue.settings, triggering: null })),
  };
}

export function setupOf(catalog: Catalog, queue: Definition<"queue">): Setup | undefined {
  return queue.settings.triggering ? catalog.derivedFor(describeSetup, queue) : undefined;
}

/** Whether it fires only while a monitor has its initiation queue open. */
export function needsMonitor({ type, builtIn }: Setup): boolean {
  return type !== undefined && !builtIn;
}

const byInitiationName: Index<"queue"> = {
  kind: "queue",
  groupsOf: ({ settings, manager }) =>
    settings.triggering ? [keyOf("queue", initiationNameOf(settings), manager)] : [],
};

/** Aliases and remote definitions, by the name that they stand for, which may be on their own manager. */
const byTarget: Index<"queue"> = {
  kind: "queue",
  groupsOf: ({ settings, manager }) => {
    const target = settings.target ?? settings.remoteQueue;
    return target ? [keyOf("queue", target, manager)] : [];
  },
};

/** The keys that some queue's triggering names, and that may lead to this queue. Empty for most queues. */
export function initiationKeys(catalog: Catalog, queue: Definition<"queue">): string[] {
  const keys = new Set([keyOf("queue", queue.name, queue.manager)]);
  for (const key of keys) {
    for (const { name, manager } of catalog.where(byTarget, key)) keys.add(keyOf("queue", name, manager));
  }
  return [...keys].filter((key) => catalog.any(byInitiationName, key));
}

/** Of the queues whose trigger messages go to this one. */
export function setupsServedBy(catalog: Catalog, initiationQueue: Definition<"queue">): Setup[] {
  return initiationKeys(catalog, initiationQueue)
    .flatMap((key) => catalog.where(byInitiationName, key))
    .flatMap((queue) => setupOf(catalog, queue) ?? [])
    .filter((setup) => setup.initiationQueue?.id === initiationQueue.id);
}

/** By the id of an initiation queue. */
export function setupsNeedingMonitors(catalog: Catalog): Map<number | undefined, Setup[]> {
  const setups = catalog.all("queue").flatMap((queue) => setupOf(catalog, queue) ?? []);
  return Map.groupBy(setups.filter(needsMonitor), ({ initiationQueue }) => initiationQueue?.id);
}

import { crc32 } from "node:zlib";
import type { Catalog } from "../catalog/catalog.ts";
import type { Definition } from "../catalog/kinds.ts";
import { describeMissing } from "../catalog/missing.ts";
import { CHANNEL_INITIATION_QUEUE, DEFAULT_INITIATION_QUEUE } from "../catalog/names.ts";
import type { Triggering } from "../catalog/settings/queue.ts";
import type { TriggeringType } from "../messages/triggering-steps.ts";
import { resolveName } from "../routing/resolve-name.ts";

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

function describeSetup(catalog: Catalog, queue: Definition<"queue">, triggering: Triggering): Setup {
  const transmission = queue.settings.type === "transmission";
  const initiationName =
    triggering.initiationQueue ?? (transmission ? CHANNEL_INITIATION_QUEUE : DEFAULT_INITIATION_QUEUE);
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

/** By the id of each queue that has triggering. */
export function setups(catalog: Catalog): Map<number, Setup> {
  return new Map(
    catalog.all("queue").flatMap((queue) => {
      const { triggering } = queue.settings;
      return triggering ? [[queue.id, describeSetup(catalog, queue, triggering)]] : [];
    }),
  );
}

/** By the id of an initiation queue: the queues that fire only while a monitor has it open. */
export function setupsNeedingMonitors(catalog: Catalog): Map<number | undefined, Setup[]> {
  const needing = catalog
    .derived(setups)
    .values()
    .filter(({ type, builtIn }) => type && !builtIn);
  return Map.groupBy(needing, ({ initiationQueue }) => initiationQueue?.id);
}

import type { Catalog } from "../../catalog/catalog.ts";
import { queuesByProcess } from "../../catalog/indexes.ts";
import { type Definition, type Index, type Kind, keyOf } from "../../catalog/kinds.ts";
import { managersRunning, referencesOf } from "../../catalog/references.ts";
import { watchOf } from "../../catalog/watch.ts";
import { watchedName } from "../../catalog/watched-queue.ts";
import { sendersOf } from "../../delivery/channels/find-channels.ts";
import { needsMonitor, setupOf } from "../../delivery/programs/setup.ts";
import { resolveName } from "../../engine/routing/resolve-name.ts";

/** A process's queues nearly always share one initiation queue, so only this many are looked at. */
const QUEUES_OF_A_PROCESS = 20;

/** The queue on which a put to this address is stored. */
export function holderOf(catalog: Catalog, manager: string, address: string): Definition<"queue">[] {
  const route = resolveName(catalog, manager, address, false);
  return route.kind === "route" ? [route.queue] : [];
}

function targetsOf(catalog: Catalog, entry: Definition, manager = entry.manager): Definition[] {
  return referencesOf(entry, manager).flatMap(({ role, name, manager: home }): Definition[] => {
    if (role === "calls") return [catalog.find("endpoint", name) ?? []].flat();
    const puts = role === "forwards" || role === "commands";
    return puts ? holderOf(catalog, manager, `${name}@${home}`) : [];
  });
}

function ofTrigger(catalog: Catalog, trigger: Definition<"trigger">): Definition[] {
  const { manager } = watchedName(catalog, trigger);
  const rules = trigger.settings.rules.flatMap((name) => catalog.find("rule", name) ?? []);
  return rules.flatMap((rule) => targetsOf(catalog, rule, manager));
}

function ofTriggering(catalog: Catalog, queue: Definition<"queue">): Definition[] {
  const setup = setupOf(catalog, queue);
  const served = setup?.type && (needsMonitor(setup) ? setup.initiationQueue : setup.endpoint);
  return served ? [served] : [];
}

const DEPENDENCIES: { [K in Kind]: (catalog: Catalog, object: Definition<K>) => Definition[] } = {
  queue(catalog, queue) {
    const { type } = queue.settings;
    if (type === "transmission") return sendersOf(catalog, queue);
    if (type === "topic") return [];
    if (type === "local") {
      const ofTriggers = watchOf(catalog, queue).triggers.flatMap(({ trigger }) => ofTrigger(catalog, trigger));
      return [...ofTriggers, ...ofTriggering(catalog, queue)];
    }
    return holderOf(catalog, queue.manager, queue.name).flatMap((holder) => [holder, ...sendersOf(catalog, holder)]);
  },
  trigger: ofTrigger,
  rule: (catalog, rule) => managersRunning(catalog, rule.name).flatMap((manager) => targetsOf(catalog, rule, manager)),
  process: (catalog, { name, manager }) =>
    catalog
      .where(queuesByProcess, keyOf("process", name, manager))
      .slice(0, QUEUES_OF_A_PROCESS)
      .flatMap((queue) => ofTriggering(catalog, queue)),
  source: (catalog, { settings, manager }) => holderOf(catalog, manager, settings.queue),
  schedule: (catalog, { settings, manager }) => holderOf(catalog, manager, settings.queue),
  manager: (catalog, { settings, name }) => holderOf(catalog, name, settings.deadLetterQueue),
  alert: () => [],
  customer: () => [],
  subscription: (catalog, { settings, manager }) => (settings.queue ? holderOf(catalog, manager, settings.queue) : []),
  channel: () => [],
  endpoint: () => [],
};

/** The queues, endpoints and channels that an object hands its messages to, and that can therefore hold it up. */
export function dependenciesOf<K extends Kind>(catalog: Catalog, object: Definition<K>): Definition[] {
  return [...new Set(DEPENDENCIES[object.kind](catalog, object))].filter(({ id }) => id !== object.id);
}

const toQueues: Index<"subscription"> = {
  kind: "subscription",
  groupsOf: ({ settings }) => (settings.queue ? [""] : []),
};

/** One subscription for each way from a topic to a queue. The others that go the same way add nothing to it. */
export function waysToQueues(catalog: Catalog): Definition<"subscription">[] {
  const all = catalog.where(toQueues, "");
  return [...new Map(all.map((it) => [`${it.manager} ${it.settings.topic} ${it.settings.queue}`, it])).values()];
}

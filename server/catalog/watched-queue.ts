import type { QueueName } from "../identity/tenants/grants.ts";
import { Refusal } from "../platform/errors.ts";
import type { Catalog } from "./catalog.ts";
import type { Change } from "./draft.ts";
import { queuesByTargetName, triggersByQueueName, triggersByRule } from "./indexes.ts";
import type { Definition, Entry, Lookup } from "./kinds.ts";
import { describeMissing } from "./missing.ts";
import { formatAddress, parseAddress } from "./names.ts";
import { standsForManager } from "./settings/queue.ts";

/** All that decides which queue a trigger watches. */
interface Watcher {
  manager: string;
  settings: { queue: string };
}

/** The definition that sends a name on from the manager `here`, and the name that it gives. */
function nextName(lookup: Lookup, here: string, at: QueueName): { through: Entry; to: QueueName } | undefined {
  const through = lookup.find("queue", at.manager === here ? at.name : at.manager, here);
  if (!through) return undefined;
  const { target, remoteQueue, remoteManager } = through.settings;
  if (standsForManager(through.settings) !== (at.manager !== here)) return undefined;
  if (!target && !remoteManager) return undefined;
  return { through, to: { name: target ?? remoteQueue ?? at.name, manager: remoteManager ?? here } };
}

/**
 * Where the trigger's `queue` leads through remote queues and the tenant's managers. It is where a put to that name
 * would end, but needs no channel. There may be no queue there, or one that cannot be watched.
 */
export function watchedName(lookup: Lookup, { manager, settings }: Watcher): QueueName {
  let [here, at] = [manager, parseAddress(settings.queue, manager)];
  // On the trigger's own manager only a remote queue is followed: there, the trigger must name a local queue itself and
  // not an alias.
  if (at.manager === here && lookup.find("queue", at.name, here)?.settings.type !== "remote") return at;
  for (const seen = new Set<Entry>(); ; ) {
    const next = nextName(lookup, here, at);
    if (next && !seen.has(next.through)) {
      seen.add(next.through);
      at = next.to;
    } else if (at.manager === here) return at;
    else here = at.manager;
  }
}

/** Undefined while the trigger's name leads to no local queue. */
export function watchedQueue(catalog: Catalog, trigger: Watcher): Definition<"queue"> | undefined;
export function watchedQueue(lookup: Lookup, trigger: Watcher): Entry<"queue"> | undefined;
export function watchedQueue(lookup: Lookup, trigger: Watcher): Entry<"queue"> | undefined {
  const { name, manager } = watchedName(lookup, trigger);
  const queue = lookup.find("queue", name, manager);
  return queue?.settings.type === "local" ? queue : undefined;
}

const UNWATCHABLE = {
  alias: "is an alias. A trigger watches a local queue: name the one that it stands for.",
  remote: "is a remote queue that leads to no local queue.",
  topic: "is a topic. A trigger watches a local queue.",
  transmission: "is a transmission queue. A trigger watches a local queue.",
};

/** Undefined if the trigger has a queue to watch. */
export function whyUnwatchable(lookup: Lookup, trigger: Watcher, suggest: boolean): string | undefined {
  const end = watchedName(lookup, trigger);
  const type = lookup.find("queue", end.name, end.manager)?.settings.type;
  if (type === "local") return undefined;
  const { queue: named } = trigger.settings;
  const direct = formatAddress(end) === formatAddress(parseAddress(named, trigger.manager));
  const way = direct ? "" : `"${named}" leads to ${formatAddress(end)}. `;
  if (type) return `${way}"${end.name}" ${UNWATCHABLE[type]}`;
  if (end.manager === trigger.manager || lookup.find("manager", end.manager))
    return way + describeMissing(lookup, "queue", end, suggest);
  return `${way}"${end.manager}" is not one of this tenant's managers, and a trigger can watch only their queues. Make the trigger where the queue is.`;
}

export function requireWatchable(lookup: Lookup, trigger: Watcher): void {
  const fault = whyUnwatchable(lookup, trigger, true);
  if (fault) throw new Refusal("invalid_reference", fault, { field: "queue" });
}

/** The triggers whose `queue` may lead through a queue with one of these names, on any manager. */
function triggersThrough(lookup: Lookup, queueNames: string[]): Entry<"trigger">[] {
  const names = new Set(queueNames);
  for (const name of names) for (const queue of lookup.where(queuesByTargetName, name)) names.add(queue.name);
  return [...names].flatMap((name) => lookup.where(triggersByQueueName, name));
}

/** Enabled or not, by whatever name and from whichever manager. */
export function triggersOn(catalog: Catalog, queue: QueueName): Definition<"trigger">[];
export function triggersOn(lookup: Lookup, queue: QueueName): Entry<"trigger">[];
export function triggersOn(lookup: Lookup, queue: QueueName): Entry<"trigger">[] {
  const address = formatAddress(queue);
  return triggersThrough(lookup, [queue.name]).filter((it) => formatAddress(watchedName(lookup, it)) === address);
}

/** The triggers that these changes to queues lead to another queue, although their own `queue` stays as it is. */
export function movedTriggers(before: Lookup, after: Lookup, changes: Change[]): Entry<"trigger">[] {
  const ways = changes
    .flatMap((change) => [change.before, change.after])
    .filter((entry): entry is Entry<"queue"> => entry?.kind === "queue")
    .filter(({ settings }) => settings.type === "remote" || settings.type === "alias");
  const names = ways.map(({ name }) => name);
  const forAnyName = ways.some(({ settings }) => standsForManager(settings));
  return (forAnyName ? after.all("trigger") : triggersThrough(after, names)).filter(
    (it) =>
      before.find("trigger", it.name, it.manager)?.settings.queue === it.settings.queue &&
      formatAddress(watchedName(before, it)) !== formatAddress(watchedName(after, it)),
  );
}

/** The queues whose triggers, or their rules, are other after these changes than before. */
export function rewatchedQueues(catalog: Catalog, after: Lookup, changes: Change[]): Definition<"queue">[] {
  const triggers = new Set(movedTriggers(catalog, after, changes));
  for (const entry of changes.flatMap((change) => [change.before, change.after])) {
    if (entry?.kind === "trigger") triggers.add(entry as Entry<"trigger">);
    if (entry?.kind === "rule") for (const trigger of after.where(triggersByRule, entry.name)) triggers.add(trigger);
  }
  const names = [...triggers].flatMap((trigger) => [watchedName(catalog, trigger), watchedName(after, trigger)]);
  return [...new Set(names.flatMap(({ name, manager }) => catalog.find("queue", name, manager) ?? []))];
}

import type { Catalog } from "../../catalog/catalog.ts";
import type { Definition } from "../../catalog/kinds.ts";
import { formatAddress, SYSTEM_QUEUES } from "../../catalog/names.ts";
import { type Reference, type Role, referencesOf } from "../../catalog/references.ts";
import { watchedName, watchedQueue } from "../../catalog/watched-queue.ts";
import { partnerOf } from "../../delivery/channels/find-channels.ts";
import { resolveName } from "../../engine/routing/resolve-name.ts";
import { holderOf, waysToQueues } from "./dependencies.ts";

export const NODE_KINDS = [
  "source",
  "schedule",
  "queue",
  "trigger",
  "endpoint",
  "process",
  "channel",
  "alert",
] as const;
export const LINK_TYPES = [
  "puts",
  "watches",
  "calls",
  "forwards",
  "commands",
  "starts",
  "resolves",
  "transmits",
] as const;

export type Part = Definition<(typeof NODE_KINDS)[number]>;

export interface Link {
  from: Part;
  to: Part;
  type: (typeof LINK_TYPES)[number];
  rules: string[];
}

export interface Topology {
  /** Those with links first. A system queue or an alert is a part only when something leads to it or from it. */
  parts: Part[];
  /** By a part's id, in both directions. */
  links: Map<number, Link[]>;
}

export function isNodeKind(kind: string): kind is Part["kind"] {
  return NODE_KINDS.some((known) => known === kind);
}

/** The object that is named if it is here, else the transmission queue that takes messages to it. */
function partAt(catalog: Catalog, home: string, { kind, name, manager }: Reference): Part | undefined {
  if (!isNodeKind(kind)) return undefined;
  if (kind !== "queue" || manager === home) return catalog.find(kind, name, manager);
  const route = resolveName(catalog, home, formatAddress({ name, manager }), false);
  return route.kind === "route" ? route.queue : undefined;
}

/** The other roles, such as a backout queue's, are ways out for messages that fail, and would bury the flow. */
function isDrawn(role: Role): role is Link["type"] {
  return LINK_TYPES.some((type) => type === role);
}

function linksOf(catalog: Catalog): Link[] {
  const links = new Map<string, Link>();
  const add = (from: Part | undefined, type: Link["type"], to: Part | undefined, rule?: string): void => {
    if (!from || !to || from === to) return;
    const key = `${from.id} ${to.id}`;
    const link = links.get(key) ?? { from, to, type, rules: [] };
    if (rule && !link.rules.includes(rule)) link.rules.push(rule);
    links.set(key, link);
  };
  const receivers = Map.groupBy(catalog.all("channel"), (it) => (it.settings.type === "receiver" ? it.manager : ""));
  const addArrival = (manager: string, address: string): void => {
    const route = resolveName(catalog, manager, address, false);
    const destination = route.kind === "route" ? route.destination : undefined;
    const [receiver, ...others] = (destination && receivers.get(destination.manager)) ?? [];
    // With several receivers, the settings alone do not say by which one a message comes in.
    if (destination && others.length === 0)
      add(receiver, "puts", catalog.find("queue", destination.name, destination.manager));
  };
  const addNamed = (part: Part, references: Reference[], rule?: string, home = part.manager): void => {
    for (const reference of references) {
      const { role } = reference;
      if (!isDrawn(role)) continue;
      const named = partAt(catalog, home, reference);
      // Messages flow from a queue to the sender that names it.
      if (role === "transmits") add(named, role, part);
      else add(part, role, named, rule);
      if (role === "forwards" || role === "puts") addArrival(home, formatAddress(reference));
    }
  };
  for (const queue of catalog.all("queue")) {
    const { manager, name, settings } = queue;
    if (settings.type !== "remote") addNamed(queue, referencesOf(queue));
    else {
      // A remote queue may name its transmission queue, so the link comes from resolving its own name and not its
      // destination.
      add(queue, "resolves", holderOf(catalog, manager, name)[0]);
      addArrival(manager, name);
    }
  }
  for (const kind of ["source", "schedule", "process", "channel", "alert"] as const)
    for (const part of catalog.all(kind)) addNamed(part, referencesOf(part));
  for (const trigger of catalog.all("trigger")) {
    const { manager } = watchedName(catalog, trigger);
    add(watchedQueue(catalog, trigger), "watches", trigger);
    for (const rule of trigger.settings.rules.flatMap((name) => catalog.find("rule", name) ?? []))
      addNamed(trigger, referencesOf(rule, manager), rule.name, manager);
  }
  for (const subscription of catalog.derived(waysToQueues)) {
    const topic = catalog.find("queue", subscription.settings.topic, subscription.manager);
    if (topic) addNamed(topic, referencesOf(subscription));
  }
  for (const sender of receivers.get("") ?? []) add(sender, "transmits", partnerOf(catalog, sender));
  return [...links.values()];
}

/** How the settings let messages flow. */
export function topologyOf(catalog: Catalog): Topology {
  const ends = linksOf(catalog).flatMap((link) => [link.from, link.to].map(({ id }) => ({ id, link })));
  const links = new Map(
    Map.groupBy(ends, ({ id }) => id)
      .entries()
      .map(([id, group]) => [id, group.map(({ link }) => link)]),
  );
  const all = NODE_KINDS.flatMap((kind): Part[] => catalog.all(kind));
  const lone = all.filter(
    ({ id, kind, name }) => !links.has(id) && kind !== "alert" && !(kind === "queue" && SYSTEM_QUEUES.includes(name)),
  );
  return { parts: [...all.filter(({ id }) => links.has(id)), ...lone], links };
}

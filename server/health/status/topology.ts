import type { Catalog } from "../../catalog/catalog.ts";
import type { Definition } from "../../catalog/kinds.ts";
import { parseAddress, SYSTEM_QUEUES } from "../../catalog/names.ts";
import type { Action } from "../../catalog/settings/rule.ts";
import { partnerOf, transmissionQueueOf } from "../../delivery/channels/find-channels.ts";
import { resolveName } from "../../engine/routing/resolve-name.ts";

export const NODE_KINDS = ["source", "queue", "trigger", "endpoint", "process", "channel"] as const;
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
  /** Those with links first. A system queue is a part only when something leads to it or from it. */
  parts: Part[];
  /** By a part's id, in both directions. */
  links: Map<number, Link[]>;
}

/** The definition that the address names if there is one here, else the transmission queue that takes it away. */
function queueAt(catalog: Catalog, manager: string, address: string): Part | undefined {
  const route = resolveName(catalog, manager, address);
  const target = parseAddress(address, manager);
  const named = target.manager === manager ? catalog.find("queue", target.name, manager) : undefined;
  return named ?? (route.kind === "route" ? route.queue : undefined);
}

function targetsOf(catalog: Catalog, manager: string, action: Action): [Link["type"], Part | undefined][] {
  if (action.type === "webhook") return [["calls", catalog.find("endpoint", action.endpoint)]];
  if (action.type === "command") return [["commands", queueAt(catalog, manager, action.initiationQueue)]];
  return action.queues.map((address) => ["forwards", queueAt(catalog, manager, address)]);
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
  for (const source of catalog.all("source"))
    add(source, "puts", queueAt(catalog, source.manager, source.settings.queue));
  const addArrival = (manager: string, address: string): void => {
    const route = resolveName(catalog, manager, address);
    const destination = route.kind === "route" ? route.destination : undefined;
    const [receiver, ...others] = (destination && receivers.get(destination.manager)) ?? [];
    // With several receivers, the settings alone do not say by which one a message comes in.
    if (destination && others.length === 0)
      add(receiver, "puts", catalog.find("queue", destination.name, destination.manager));
  };
  for (const queue of catalog.all("queue")) {
    const { manager, name, settings } = queue;
    add(queue, "starts", catalog.find("process", settings.triggering?.process ?? "", manager));
    if (settings.type === "alias") add(queue, "resolves", catalog.find("queue", settings.target ?? "", manager));
    if (settings.type !== "remote") continue;
    const route = resolveName(catalog, manager, name);
    if (route.kind === "route") add(queue, "resolves", route.queue);
    addArrival(manager, name);
  }
  for (const trigger of catalog.all("trigger")) {
    const { manager, settings } = trigger;
    add(catalog.find("queue", settings.queue, manager), "watches", trigger);
    for (const rule of settings.rules) {
      const action = catalog.find("rule", rule)?.settings.action;
      for (const [type, target] of action ? targetsOf(catalog, manager, action) : []) add(trigger, type, target, rule);
      if (action?.type === "forward") for (const address of action.queues) addArrival(manager, address);
    }
  }
  for (const process of catalog.all("process"))
    add(process, "calls", catalog.find("endpoint", process.settings.endpoint ?? ""));
  for (const sender of receivers.get("") ?? []) {
    add(transmissionQueueOf(catalog, sender), "transmits", sender);
    add(sender, "transmits", partnerOf(catalog, sender));
  }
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
    ({ id, kind, name }) => !links.has(id) && !(kind === "queue" && SYSTEM_QUEUES.includes(name)),
  );
  return { parts: [...all.filter(({ id }) => links.has(id)), ...lone], links };
}

import type { Catalog } from "../../catalog/catalog.ts";
import type { Definition, Entry, Lookup } from "../../catalog/kinds.ts";
import { describeMissing } from "../../catalog/missing.ts";
import { parseAddress } from "../../catalog/names.ts";
import { standsForManager } from "../../catalog/settings/queue.ts";
import type { QueueName } from "../../identity/tenants/grants.ts";
import type { ErrorCode } from "../../platform/errors.ts";

export interface Route<Queue = Definition<"queue">> {
  kind: "route";
  /** Where the message is stored now: a local queue, or a transmission queue. */
  queue: Queue;
  /** Set when `queue` is a transmission queue. */
  destination?: QueueName;
  /** The aliases and remote definitions that the name went through. */
  via: Queue[];
  /** The last alias's topic string, which is put before each label. `queue` is then a topic. */
  topicString?: string;
}

export interface NoRoute {
  kind: "noRoute";
  code: ErrorCode;
  message: string;
}

function noRoute(code: ErrorCode, message: string): NoRoute {
  return { kind: "noRoute", code, message };
}

function transmit(
  catalog: Lookup,
  manager: string,
  destination: QueueName,
  via: Entry<"queue">[],
): Route<Entry<"queue">> | NoRoute {
  const named = via.findLast(({ settings }) => settings.transmissionQueue)?.settings.transmissionQueue;
  const fallback = catalog.find("manager", manager)?.settings.defaultTransmissionQueue;
  for (const name of named ? [named] : [destination.manager, fallback]) {
    const queue = name ? catalog.find("queue", name, manager) : undefined;
    if (queue?.settings.type === "transmission") return { kind: "route", queue, destination, via };
  }
  if (!catalog.find("manager", manager))
    return noRoute("not_found", describeMissing(catalog, "manager", { name: manager }));
  const lacking = named ? `"${named}"` : `"${destination.manager}", and no default one`;
  return noRoute(
    "no_route",
    `The manager "${manager}" has no transmission queue ${lacking}, so it cannot reach "${destination.manager}".`,
  );
}

/** Where a put to `address` on `manager` goes. Without `suggest`, a missing queue costs no search for near names. */
export function resolveName(catalog: Catalog, manager: string, address: string, suggest?: boolean): Route | NoRoute;
export function resolveName(
  catalog: Lookup,
  manager: string,
  address: string,
  suggest?: boolean,
): Route<Entry<"queue">> | NoRoute;
export function resolveName(
  catalog: Lookup,
  manager: string,
  address: string,
  suggest = true,
): Route<Entry<"queue">> | NoRoute {
  let target = parseAddress(address, manager);
  const via: Entry<"queue">[] = [];
  for (;;) {
    const local = target.manager === manager;
    const found = catalog.find("queue", local ? target.name : target.manager, manager);
    const managerAlias = found !== undefined && standsForManager(found.settings);
    if (!local && (!managerAlias || via.includes(found))) return transmit(catalog, manager, target, via);
    if (!found) return noRoute("not_found", describeMissing(catalog, "queue", target, suggest));
    if (via.includes(found)) return noRoute("no_route", `The name "${found.name}" is defined in terms of itself.`);
    const { type, target: aliased, remoteQueue, remoteManager } = found.settings;
    const topicString = via.length > 0 ? via.at(-1)?.settings.topicString : undefined;
    if (topicString) {
      if (type === "topic") return { kind: "route", queue: found, via, topicString };
      return noRoute("no_route", `"${via.at(-1)?.name}" has a topic string, but "${found.name}" is not a topic.`);
    }
    if (type === "local" || type === "topic") return { kind: "route", queue: found, via };
    if (type === "transmission") {
      return noRoute(
        "no_route",
        `"${found.name}" is a transmission queue. Put to a remote queue, or to QUEUE@MANAGER.`,
      );
    }
    if (local && managerAlias)
      return noRoute("no_route", `"${found.name}" stands for a manager. Put to QUEUE@${found.name}.`);
    via.push(found);
    if (type === "alias") target = { name: aliased ?? found.name, manager };
    else target = { name: remoteQueue ?? target.name, manager: remoteManager ?? manager };
  }
}

/** The queue that a reader of `name` reads: aliases are followed, and a remote queue cannot be read. */
export function resolveForReading(catalog: Catalog, ref: QueueName): Route | NoRoute {
  const via: Definition<"queue">[] = [];
  for (let { name } = ref; ; ) {
    const queue = catalog.find("queue", name, ref.manager);
    if (!queue) return noRoute("not_found", describeMissing(catalog, "queue", { name, manager: ref.manager }));
    if (via.includes(queue)) return noRoute("no_route", `The name "${name}" is defined in terms of itself.`);
    if (queue.settings.type === "remote") {
      return noRoute("no_route", `"${name}" is a remote queue, which holds no messages. Read it on its own manager.`);
    }
    if (queue.settings.type !== "alias") return { kind: "route", queue, via };
    via.push(queue);
    name = queue.settings.target ?? name;
  }
}

import type { Catalog } from "../../catalog/catalog.ts";
import { type Definition, type Entry, type Index, keyOf } from "../../catalog/kinds.ts";
import type { ChannelSettings } from "../../catalog/settings/channel.ts";
import type { QueueName } from "../../identity/tenants/grants.ts";
import { Refusal } from "../../platform/errors.ts";

export type Channel = Definition<"channel">;

const sendersByQueue: Index<"channel"> = {
  kind: "channel",
  groupsOf: ({ settings, manager }) =>
    settings.type === "sender" ? [keyOf("queue", settings.transmissionQueue ?? "", manager)] : [],
};

const receiversByName: Index<"channel"> = {
  kind: "channel",
  groupsOf: ({ settings, name }) => (settings.type === "receiver" ? [name] : []),
};

export function sendersOf(catalog: Catalog, queue: QueueName): Channel[] {
  return catalog.where(sendersByQueue, keyOf("queue", queue.name, queue.manager));
}

export function transmissionQueueOf(catalog: Catalog, { settings, manager }: Channel): Definition<"queue"> | undefined {
  const queue = catalog.find("queue", settings.transmissionQueue ?? "", manager);
  return queue?.settings.type === "transmission" ? queue : undefined;
}

/** The receiver in the same tenant that a sender pairs itself with. One that was paired by hand has none. */
export function partnerOf(catalog: Catalog, sender: Channel): Channel | undefined {
  const receivers = sender.sealed === null ? catalog.where(receiversByName, sender.name) : undefined;
  return receivers?.length === 1 ? receivers[0] : undefined;
}

export function isPaired(catalog: Catalog, sender: Channel): boolean {
  return sender.sealed !== null || partnerOf(catalog, sender) !== undefined;
}

function nameInTriggering(catalog: Catalog, queue: Definition<"queue">): string {
  const { data = "", process } = queue.settings.triggering ?? {};
  const userData = catalog.find("process", process ?? "", queue.manager)?.settings.userData ?? "";
  return data.trim() || userData.trim();
}

/** The sender that a queue's trigger data names, or else its process's user data. */
export function namedSender(catalog: Catalog, queue: Definition<"queue">): Channel | undefined {
  const named = catalog.find("channel", nameInTriggering(catalog, queue), queue.manager);
  return named?.settings.type === "sender" ? named : undefined;
}

/** The sender that a trigger event starts. With no name given, it is the queue's first. */
export function triggeredSender(catalog: Catalog, queue: Definition<"queue">): Channel | undefined {
  return nameInTriggering(catalog, queue) ? namedSender(catalog, queue) : sendersOf(catalog, queue)[0];
}

export function requireType<Found extends Entry<"channel">>(channel: Found, type: ChannelSettings["type"]): Found {
  if (channel.settings.type === type) return channel;
  throw new Refusal("conflict", `The channel "${channel.name}" is a ${channel.settings.type}. This needs a ${type}.`);
}

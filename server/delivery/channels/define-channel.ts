import type { z } from "zod";
import type { Draft } from "../../catalog/draft.ts";
import { ManagerRef } from "../../catalog/refs.ts";
import { ChannelSettings } from "../../catalog/settings/channel.ts";
import { invalidField } from "../../platform/errors.ts";

export const ChannelInput = ChannelSettings.extend(ManagerRef.shape);

/** A receiver that comes or goes changes how the senders of its name are paired, so they are looked at again. */
function touchSenders(draft: Draft, { name, manager }: ManagerRef): void {
  for (const other of draft.all("manager")) {
    const channel = other.name === manager ? undefined : draft.find("channel", name, other.name);
    if (channel?.settings.type === "sender") draft.touch("channel", channel);
  }
}

/** Creates or replaces, keeping its pairing or its credentials. The transmission queue need not exist yet. */
export function defineChannel(draft: Draft, { name, manager, ...settings }: z.infer<typeof ChannelInput>): void {
  draft.scope.require("manage");
  if ((settings.type === "sender") !== (settings.transmissionQueue !== null)) {
    const rule = settings.type === "sender" ? "a sender needs the queue that it empties" : "only a sender has this";
    throw invalidField("transmissionQueue", rule);
  }
  const before = draft.find("channel", name, manager)?.settings.type;
  draft.put("channel", { name, manager }, settings, before === settings.type ? undefined : null);
  if ((before === "receiver") !== (settings.type === "receiver")) touchSenders(draft, { name, manager });
}

/** Messages stay on the transmission queue, with what is known of a batch in doubt, for the next sender. */
export function deleteChannel(draft: Draft, ref: ManagerRef): void {
  draft.scope.require("manage");
  if (draft.get("channel", ref).settings.type === "receiver") touchSenders(draft, ref);
  draft.remove("channel", ref);
}

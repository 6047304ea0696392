import type { Definition } from "../../catalog/kinds.ts";
import { channelStatus } from "../../delivery/channels/channel-status.ts";
import { type Channel, partnerOf, sendersOf } from "../../delivery/channels/find-channels.ts";
import type { Reason } from "./cause.ts";
import type { Facts } from "./facts.ts";
import { type Offer, offer } from "./fix.ts";
import { byWhom, NOW, stoppedBy } from "./switches.ts";
import { clause } from "./wording.ts";

function offerStart({ name, manager }: Channel, since: string): Offer {
  return { type: "startChannel", name, manager, since };
}

function stopped(facts: Facts, channel: Channel, at: number): Reason {
  const { viewer, states, changes } = facts;
  const which = channel.settings.type === "sender" ? "channel" : `receiver on "${channel.manager}" of the channel`;
  const because = `the ${which} "${channel.name}" was stopped${byWhom(stoppedBy(changes, channel, at))}`;
  const { state, since } = channelStatus(viewer.catalog, channel, states);
  return { kind: "channelStopped", because, fixes: state === "stopped" ? [offerStart(channel, since)] : [] };
}

/** The reason to give if someone had stopped one of this transmission queue's senders at the time `at`. */
export function stoppedSender(facts: Facts, queue: Definition<"queue">, at: number): Reason | undefined {
  const sender = sendersOf(facts.viewer.catalog, queue).find((it) => stoppedBy(facts.changes, it, at));
  return sender && stopped(facts, sender, at);
}

/** Why messages now wait on a transmission queue. `name` is the sender that serves it, if there is one. */
export function channelReason(facts: Facts, queue: Definition<"queue">, name: string | undefined): Reason {
  const { catalog } = facts.viewer;
  const sender = catalog.find("channel", name ?? "", queue.manager);
  if (!sender)
    return {
      kind: "noChannel",
      because: "no sender channel serves that transmission queue",
      fixes: [offer("addChannel", queue)],
    };
  const { state, gaveUp, lastError, summary, since } = channelStatus(catalog, sender, facts.states);
  const [subject, start, edit] = [`the channel "${name}"`, offerStart(sender, since), offer("editChannel", sender)];
  if (state === "stopped" && !gaveUp) return stopped(facts, sender, NOW);
  if (state === "unpaired") {
    const because = `${subject} is unpaired: it needs a receiver of its name on one other manager, or a URL and a credential`;
    return { kind: "channelUnpaired", because, fixes: [edit] };
  }
  if (state === "inactive")
    return { kind: "channelInactive", because: `${subject} ${clause(summary).replace(/^it /, "")}`, fixes: [start] };
  if (state === "running" || state === "starting")
    return { kind: "inProgress", because: `${subject} is ${state}, and has yet to send it`, fixes: [] };
  const receiver = partnerOf(catalog, sender);
  if (receiver && channelStatus(catalog, receiver, facts.states).state === "stopped")
    return stopped(facts, receiver, NOW);
  const because = `${subject} ${gaveUp ? "ran out of retries" : "is retrying"}: ${clause(lastError ?? "")}`;
  return { kind: "channelFailing", because, fixes: [edit, start] };
}

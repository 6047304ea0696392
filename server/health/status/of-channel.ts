import { runOf } from "../../delivery/channels/channel-state.ts";
import { channelStatus } from "../../delivery/channels/channel-status.ts";
import type { Channel } from "../../delivery/channels/find-channels.ts";
import type { Facts } from "./facts.ts";
import type { Condition } from "./states.ts";
import { waiting } from "./wording.ts";

const TROUBLE_OF_MODE = {
  stopped: "channelStopped",
  retrying: "channelRetrying",
  unpaired: "channelUnpaired",
} as const;

export function channelConditions({ catalog, states }: Facts, channel: Channel): Condition[] {
  const { state, summary, depth } = channelStatus(catalog, channel, states);
  const { since, failures } = runOf(states.get(channel.id), channel);
  if (state === "stopped" || state === "retrying" || state === "unpaired")
    return [{ state: TROUBLE_OF_MODE[state], summary: summary + waiting(depth), since, failures, messages: depth }];
  // The far end has answered, but that does not yet show that it takes messages.
  if (state === "running" && failures > 0 && depth > 0)
    return [{ state: "starting", summary: "It has connected again, and no message has crossed yet.", since }];
  if (state === "inactive" && depth > 0)
    return [{ state: "stranded", summary: summary + waiting(depth), since, messages: depth }];
  return [{ state, summary, since }];
}

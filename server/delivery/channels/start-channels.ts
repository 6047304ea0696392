import type { Lanes } from "../../engine/lanes/lanes.ts";
import { serveTriggerMessages } from "../programs/serve-trigger-messages.ts";
import type { CallHost } from "../webhooks/call-endpoint.ts";
import { initiateChannel } from "./initiator.ts";
import { runSenderLanes } from "./sender-lane.ts";
import { channelHooks } from "./tend-channel.ts";

export function startChannels(host: CallHost, lanes: Lanes): void {
  host.committer.use(channelHooks);
  serveTriggerMessages(host, initiateChannel);
  runSenderLanes(host, lanes);
}

import type { Lanes } from "../../engine/lanes/lanes.ts";
import { serveTriggerMessages } from "../programs/serve-trigger-messages.ts";
import type { CallHost } from "../webhooks/call-endpoint.ts";
import { initiateChannel } from "./initiator.ts";
import { channelHooks } from "./review-channel.ts";
import { runSenderLanes } from "./sender-lane.ts";

export function startChannels(host: CallHost, lanes: Lanes): void {
  host.committer.use(channelHooks);
  serveTriggerMessages(host, initiateChannel);
  runSenderLanes(host, lanes);
}

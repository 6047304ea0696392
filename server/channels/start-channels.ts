import type { StartFeature } from "../api/feature.ts";
import { serveTriggerMessages } from "../triggering/serve-trigger-messages.ts";
import { initiateChannel } from "./initiator.ts";
import { runSenderLanes } from "./sender-lane.ts";
import { channelHooks } from "./tend-channel.ts";
import { addTransferRoute } from "./transfer-route.ts";

export const startChannels: StartFeature = (services, http) => {
  services.committer.use(channelHooks);
  serveTriggerMessages(services, initiateChannel);
  runSenderLanes(services);
  if (services.config.role !== "worker") addTransferRoute(http, services);
};

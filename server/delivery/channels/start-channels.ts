import type { StartFeature } from "../../interfaces/api/feature.ts";
import { addTransferRoute } from "../../interfaces/http/transfer-route.ts";
import { serveTriggerMessages } from "../programs/serve-trigger-messages.ts";
import { initiateChannel } from "./initiator.ts";
import { runSenderLanes } from "./sender-lane.ts";
import { channelHooks } from "./tend-channel.ts";

export const startChannels: StartFeature = (services, http) => {
  services.committer.use(channelHooks);
  serveTriggerMessages(services, initiateChannel);
  runSenderLanes(services);
  if (services.config.role !== "worker") addTransferRoute(http, services);
};

import type { TriggerMessageHandler } from "../programs/serve-trigger-messages.ts";
import { runOf, runSlot } from "./channel-state.ts";
import { triggeredSender } from "./find-channels.ts";
import { reviewChannel, started } from "./review-channel.ts";

/** The channel initiator takes every transmission queue's trigger message, and starts its sender if that is inactive. */
export const initiateChannel: TriggerMessageHandler = (ledger, { tenantId }, triggerMessage) => {
  const catalog = ledger.catalog(tenantId);
  const queue = catalog.find("queue", triggerMessage.queue, triggerMessage.manager);
  if (queue?.settings.type !== "transmission") return false;
  const sender = triggeredSender(catalog, queue);
  if (!sender) return true;
  const state = ledger.state(sender);
  const run = runOf(state, sender);
  if (run.mode === "inactive") runSlot.set(ledger, state, started(run, ledger.now));
  // This may be the end of the commit, when the channel's own hook has already run.
  reviewChannel(ledger, sender);
  return true;
};

import { z } from "zod";
import { formatAddress } from "../../catalog/names.ts";
import type { Caller } from "../../engine/caller.ts";
import { openQueue } from "../../engine/messages/open-queue.ts";
import { recordDone } from "../../identity/tenants/audit.ts";
import type { QueueName } from "../../identity/tenants/grants.ts";
import { Refusal } from "../../platform/errors.ts";
import { explainTriggering } from "./explain-triggering.ts";
import { memorySlot, underSettings } from "./memory.ts";
import { reviewQueue } from "./review-queue.ts";
import { handlersOf } from "./serve-trigger-messages.ts";
import { setupOf } from "./setup.ts";
import { countWaiting } from "./waiting-messages.ts";

export const Armed = z.object({
  fired: z.boolean().describe("It fired at once, for the messages that wait."),
  summary: z.string().describe("What happened, and if it did not fire, what holds it back."),
});

/** Makes a queue forget that it has fired, and looks at it in the same commit, so that the answer is what happened. */
export async function armAgain(caller: Caller, ref: QueueName): Promise<z.infer<typeof Armed>> {
  const { services, catalog, scope } = caller;
  const { queue } = openQueue(catalog, scope, ref, "manage");
  const firedFor = await services.committer.commit({
    tenantId: queue.tenantId,
    queueId: queue.id,
    apply(ledger) {
      const setup = setupOf(ledger.catalog(queue.tenantId), ledger.queue({ ...queue, queueId: queue.id }));
      if (!setup?.type) throw new Refusal("conflict", `The queue "${queue.name}" has no triggering that is enabled.`);
      const state = ledger.state(queue);
      const memory = underSettings(memorySlot.get(state), setup);
      memorySlot.set(ledger, state, { ...memory, arming: { announced: 0, cause: "armed" } });
      reviewQueue(ledger, handlersOf(services), setup);
      const fired = memorySlot.get(ledger.state(queue))?.last !== memory.last;
      return fired ? countWaiting(state, setup.triggering.minPriority) : undefined;
    },
  });
  await recordDone(caller, "queue.armed", [formatAddress(queue)]);
  if (firedFor !== undefined) return { fired: true, summary: `Triggering fired, with ${firedFor} waiting.` };
  const hindrance = scope.allows("peek", queue) ? ` ${(await explainTriggering(caller, queue)).summary}` : "";
  return { fired: false, summary: `Triggering is armed, and has not fired.${hindrance}` };
}

import type { Definition } from "../../catalog/kinds.ts";
import { watchOf } from "../../catalog/watch.ts";
import type { CommitHooks } from "../../engine/commit/hooks.ts";
import type { Ledger } from "../../engine/commit/ledger.ts";
import type { QueueState } from "../../engine/messages/queue-state.ts";
import { memorySlot } from "./memory.ts";
import { readersUntil } from "./open-for-input.ts";
import { reviewQueue } from "./review-queue.ts";
import type { TriggerMessageHandler } from "./serve-trigger-messages.ts";
import { initiationKeys, needsMonitor, setupOf, setupsServedBy } from "./setup.ts";
import { counts } from "./waiting-messages.ts";

/** Whether this plan is the first to see a monitor: a reader, or a retrieving trigger. */
function monitorOpened(ledger: Ledger, queue: Definition<"queue">, state: QueueState): boolean {
  const before = ledger.storedState(queue) ?? state;
  if (watchOf(ledger.catalog(queue.tenantId), queue).retrieving) return before.fingerprint !== state.fingerprint;
  return readersUntil(before) <= ledger.now && readersUntil(state) > ledger.now;
}

export function triggeringHooks(handlers: TriggerMessageHandler[]): CommitHooks {
  return {
    arrived(ledger, queue, delivery) {
      if (!queue.settings.triggering) return;
      const setup = setupOf(ledger.catalog(queue.tenantId), queue);
      if (setup?.type && counts(delivery, setup.triggering.minPriority)) reviewQueue(ledger, handlers, setup, delivery);
    },

    closing(ledger, state) {
      const catalog = ledger.catalog(state.tenantId);
      const queue = catalog.byId("queue", state.id);
      const setup = queue && setupOf(catalog, queue);
      if (setup?.type) reviewQueue(ledger, handlers, setup);
      else if (memorySlot.get(state)) memorySlot.set(ledger, state, undefined);

      // When a monitor opens an initiation queue, the same commit checks the queues that use it. So a put either comes
      // before and is seen here, or comes after and finds the monitor.
      if (!queue || catalog.derivedFor(initiationKeys, queue).length === 0) return;
      if (!monitorOpened(ledger, queue, state)) return;
      for (const waiting of catalog.derivedFor(setupsServedBy, queue).filter(needsMonitor))
        reviewQueue(ledger, handlers, waiting, "monitorOpened");
    },
  };
}

import type { Ledger } from "../../engine/commit/ledger.ts";
import type { Delivery } from "../../engine/messages/delivery.ts";
import { MAX_HOPS, routeTo } from "../../engine/messages/route-to.ts";
import { rowsAt } from "../../engine/messages/sides.ts";
import { noteReader } from "../../engine/readers/presence.ts";
import { fire } from "./fire.ts";
import { type LastFiring, memorySlot, underSettings } from "./memory.ts";
import { openUntil } from "./open-for-input.ts";
import type { TriggerMessageHandler } from "./serve-trigger-messages.ts";
import type { Setup } from "./setup.ts";
import { decideTriggerEvent } from "./trigger-event.ts";
import { countWaiting, oldestWaiting } from "./waiting-messages.ts";

function deliverable(ledger: Ledger, { queue, faults, initiationName, initiationQueue, builtIn }: Setup): boolean {
  if (faults.process || !initiationQueue || !queue.settings.receiveEnabled) return false;
  const { tenantId, manager } = queue;
  if (routeTo(ledger, tenantId, manager, initiationName).kind === "noRoute") return false;
  return builtIn || openUntil(ledger.catalog(tenantId), initiationQueue, ledger.state(initiationQueue)) > ledger.now;
}

/** A monitor holds the trigger message for as long as the process runs. */
function pending(ledger: Ledger, tenantId: number, last: LastFiring | undefined): boolean {
  const key = last?.queued && { tenantId, ...last.queued };
  return key !== undefined && rowsAt(ledger, key).message !== undefined;
}

/**
 * Fires the queue's trigger event if one is due. Doing so twice changes nothing, so every commit that may concern the
 * queue calls this.
 */
export function reviewQueue(
  ledger: Ledger,
  handlers: TriggerMessageHandler[],
  setup: Setup,
  event?: Delivery | "monitorOpened",
): void {
  const { queue, triggering } = setup;
  const { tenantId } = queue;
  const catalog = ledger.catalog(tenantId);
  const [state, stored] = [ledger.state(queue), ledger.storedState(queue)];
  if (!stored) return;
  // A lease that ran out ends like any other, with time for the reader to come back.
  if (stored.leased > 0 && state.leased === 0) noteReader(ledger, queue);

  const arrival = typeof event === "object" ? event : undefined;
  const count = countWaiting(state, triggering.minPriority);
  const oldest = (): Delivery | undefined =>
    (count === 1 && arrival) || oldestWaiting(ledger, state, triggering.minPriority);
  const memory = underSettings(memorySlot.get(state), setup);
  const {
    fire: cause,
    arming,
    dueAt,
  } = decideTriggerEvent(triggering, memory.arming, {
    now: ledger.now,
    event: typeof event === "object" ? "arrival" : event,
    count,
    openUntil: openUntil(catalog, queue, state),
    intervalMs: catalog.get("manager", { name: queue.manager }).settings.triggerInterval * 1000,
    deliverable: () => deliverable(ledger, setup),
    pending: () => pending(ledger, tenantId, memory.last),
    oldestAt: () => oldest()?.arrivedAt ?? ledger.now,
  });
  // Saved before firing, since the trigger message may fire another queue's triggering, which may lead back to this
  // queue.
  memorySlot.set(ledger, state, { ...memory, arming }, dueAt);
  const delivery = cause && (cause === "arrival" ? arrival : oldest());
  if (!cause || !delivery || (delivery.data.hops ?? 0) > MAX_HOPS) return;
  const last = fire(ledger, handlers, setup, { cause, count, delivery });
  memorySlot.set(ledger, state, { ...memory, arming, last }, dueAt);
}

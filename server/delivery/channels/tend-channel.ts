import type { Definition } from "../../catalog/kinds.ts";
import type { CommitHooks } from "../../engine/commit/hooks.ts";
import type { Ledger } from "../../engine/commit/ledger.ts";
import { READERS } from "../../engine/messages/delivery.ts";
import type { QueueState } from "../../engine/messages/queue-state.ts";
import { isActive, type Run, runOf, runSlot, streamSlot } from "./channel-state.ts";
import { type Channel, isPaired, sendersOf, transmissionQueueOf, triggeredSender } from "./find-channels.ts";

/** A receiver has no connection to lose, so it counts as running for this long after a batch. */
const RECEIVER_IDLE_SECONDS = 60;
const FOR_EVER = Number.MAX_SAFE_INTEGER;

/** With all its retries. */
export function started(run: Run, now: number): Run {
  return { ...run, mode: "starting", since: now, failures: 0, retryAt: undefined, gaveUp: undefined, error: undefined };
}

/** An active sender has its queue open for input, so that puts fire no triggering. It waits there under -id. */
function markOpen(queue: QueueState, senderId: number, open: boolean): void {
  if ((-senderId) in queue.waiters === open) return;
  const { [-senderId]: _, ...others } = queue.waiters;
  queue.waiters = open ? { ...others, [-senderId]: FOR_EVER } : others;
  // Unlike a reader, a channel is known to have left, so the next put may trigger at once.
  if (!open) queue.readAt = 0;
}

/** A new sender has missed the trigger message, and a batch in doubt keeps the queue from making another. */
function findsWork(ledger: Ledger, sender: Channel, queue: Definition<"queue">): boolean {
  const { triggering } = queue.settings;
  const state = ledger.state(queue);
  if (streamSlot.get(state)?.inDoubt.length) return sendersOf(ledger.catalog(queue.tenantId), queue).length === 1;
  if (!triggering?.enabled || (triggering.type !== "first" && triggering.type !== "every")) return false;
  const waiting = state.waiting.slice(triggering.minPriority).some((count) => count > 0);
  return waiting && triggeredSender(ledger.catalog(queue.tenantId), queue) === sender;
}

/**
 * Brings a channel's mode, timer and lane in line with its queue. Going inactive is decided under the queue's guard,
 * so a put either comes first and keeps the channel running, or finds the queue closed and triggers it.
 */
export function tendChannel(ledger: Ledger, channel: Channel): void {
  const { now } = ledger;
  const catalog = ledger.catalog(channel.tenantId);
  const state = ledger.state(channel);
  const sends = channel.settings.type === "sender";
  const queue = transmissionQueueOf(catalog, channel);
  const held = queue && ledger.state(queue);
  let run = runOf(state, channel);
  if (run !== runSlot.get(state) && queue && findsWork(ledger, channel, queue)) run = started(run, now);

  const stream = held && streamSlot.get(held);
  const inDoubt = stream?.channel === channel.id && stream.inDoubt.length > 0;
  const ready = held !== undefined && held.ready[READERS] > 0;
  const idleSeconds = sends ? channel.settings.disconnectInterval : RECEIVER_IDLE_SECONDS;
  let dueAt = run.mode === "retrying" ? run.retryAt : undefined;
  if (run.mode === "running" && !inDoubt && !ready && idleSeconds > 0) {
    dueAt = Math.max(run.since, run.transferredAt ?? 0) + idleSeconds * 1000;
    if (dueAt <= now) run = { ...run, mode: "inactive", since: now };
  }
  if (dueAt !== undefined && dueAt <= now) dueAt = undefined;
  runSlot.set(state, run, dueAt);
  if (held) markOpen(held, channel.id, isActive(run));

  const hasWork = inDoubt || (ready && queue?.settings.receiveEnabled === true);
  const wanted = run.mode === "running" ? hasWork : isActive(run) && dueAt === undefined;
  state.laneWanted = sends && wanted && isPaired(catalog, channel);
}

export const channelHooks: CommitHooks = {
  closing(ledger, state) {
    const catalog = ledger.catalog(state.tenantId);
    const queue = catalog.byId("queue", state.id);
    if (queue) {
      const senders = queue.settings.type === "transmission" ? sendersOf(catalog, queue) : undefined;
      for (const key in state.waiters) {
        const senderId = -Number(key);
        if (senderId > 0 && !senders?.some(({ id }) => id === senderId)) markOpen(state, senderId, false);
      }
      if (senders) for (const sender of senders) tendChannel(ledger, sender);
      return;
    }
    const channel = catalog.byId("channel", state.id);
    if (channel?.deleted) {
      runSlot.set(state, undefined);
      state.laneWanted = false;
    } else if (channel) tendChannel(ledger, channel);
  },
};

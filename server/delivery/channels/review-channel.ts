import type { Definition } from "../../catalog/kinds.ts";
import { lowestCountedPriority } from "../../catalog/settings/queue.ts";
import type { CommitHooks } from "../../engine/commit/hooks.ts";
import type { Ledger } from "../../engine/commit/ledger.ts";
import { setLaneWanted } from "../../engine/lanes/hold-lane.ts";
import { READERS } from "../../engine/messages/delivery.ts";
import { openers, setOpenBy } from "../../engine/readers/presence.ts";
import { isActive, type Run, runOf, runSlot, streamSlot } from "./channel-state.ts";
import { type Channel, isPaired, sendersOf, transmissionQueueOf, triggeredSender } from "./find-channels.ts";

/** A receiver has no connection to lose, so it counts as running for this long after a batch. */
const RECEIVER_IDLE_SECONDS = 60;

/** With all its retries. */
export function started(run: Run, now: number): Run {
  return { ...run, mode: "starting", since: now, failures: 0, retryAt: undefined, gaveUp: undefined, error: undefined };
}

/** A new sender has missed the trigger message, and a batch in doubt keeps the queue from making another. */
function findsWork(ledger: Ledger, sender: Channel, queue: Definition<"queue">): boolean {
  const { triggering } = queue.settings;
  const state = ledger.state(queue);
  if (streamSlot.get(state)?.inDoubt.length) return sendersOf(ledger.catalog(queue.tenantId), queue).length === 1;
  if (!triggering?.enabled || (triggering.type !== "first" && triggering.type !== "every")) return false;
  const waiting = state.waiting.slice(lowestCountedPriority(queue.settings)).some((count) => count > 0);
  return waiting && triggeredSender(ledger.catalog(queue.tenantId), queue) === sender;
}

/**
 * Brings a channel's mode, timer and lane in line with its queue. Going inactive is decided under the queue's guard,
 * so a put either comes first and keeps the channel running, or finds the queue closed and triggers it.
 */
export function reviewChannel(ledger: Ledger, channel: Channel): void {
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
  runSlot.set(ledger, state, run, dueAt);
  // An active sender has its queue open for input, so that puts fire no triggering.
  if (held) setOpenBy(ledger, held, channel.id, isActive(run));

  const hasWork = inDoubt || (ready && queue?.settings.receiveEnabled === true);
  const wanted = run.mode === "running" ? hasWork : isActive(run) && dueAt === undefined;
  setLaneWanted(ledger, channel, sends && wanted && isPaired(catalog, channel));
}

export const channelHooks: CommitHooks = {
  closing(ledger, state) {
    const catalog = ledger.catalog(state.tenantId);
    const queue = catalog.byId("queue", state.id);
    if (queue) {
      const senders = queue.settings.type === "transmission" ? sendersOf(catalog, queue) : undefined;
      for (const senderId of openers(state)) {
        if (!senders?.some(({ id }) => id === senderId)) setOpenBy(ledger, state, senderId, false);
      }
      if (senders) for (const sender of senders) reviewChannel(ledger, sender);
      return;
    }
    const channel = catalog.byId("channel", state.id);
    if (channel?.deleted) {
      runSlot.set(ledger, state, undefined);
      setLaneWanted(ledger, channel, false);
    } else if (channel) reviewChannel(ledger, channel);
  },
};

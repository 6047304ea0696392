import type { Definition } from "../../catalog/kinds.ts";
import type { CommitHooks } from "../../engine/commit/hooks.ts";
import type { Ledger } from "../../engine/commit/ledger.ts";
import { setLaneWanted } from "../../engine/lanes/hold-lane.ts";
import { READERS } from "../../engine/messages/delivery.ts";
import { openers, setOpenBy } from "../../engine/readers/presence.ts";
import { setupOf } from "../programs/setup.ts";
import { depthOf } from "../programs/trigger-event.ts";
import { countWaiting } from "../programs/waiting-messages.ts";
import { isActive, type Run, runOf, runSlot, streamSlot } from "./channel-state.ts";
import { type Channel, isPaired, namedSender, sendersOf, transmissionQueueOf } from "./find-channels.ts";

/** A receiver has no connection to lose, so it counts as running for this long after a batch. */
const RECEIVER_IDLE_SECONDS = 60;

/** The channel's state after a start, which resets its retries. */
export function started(run: Run, now: number): Run {
  return { ...run, mode: "starting", since: now, failures: 0, retryAt: undefined, gaveUp: undefined, error: undefined };
}

/**
 * The sender to start for waiting messages: the one that triggering names, else the one that last served the queue,
 * else the first.
 */
function startsForWork(ledger: Ledger, queue: Definition<"queue">, senders: Channel[]): Channel | undefined {
  const named = namedSender(ledger.catalog(queue.tenantId), queue);
  const last = streamSlot.get(ledger.state(queue))?.channel;
  return senders.find(({ id }) => id === named?.id) ?? senders.find(({ id }) => id === last) ?? senders[0];
}

/** Whether an inactive sender should start. Triggering is not needed, and can only ask it to wait for more messages. */
function hasWorkToStart(ledger: Ledger, sender: Channel, queue: Definition<"queue">): boolean {
  const state = ledger.state(queue);
  const senders = sendersOf(ledger.catalog(queue.tenantId), queue);
  // Only the receiver that a batch in doubt went to can settle it, so no other sender takes it up unasked.
  if (streamSlot.get(state)?.inDoubt.length) return senders.length === 1;
  if (state.ready[READERS] === 0 || !queue.settings.receiveEnabled) return false;
  const setup = setupOf(ledger.catalog(queue.tenantId), queue);
  if (setup?.type && countWaiting(state, setup.triggering.minPriority) < depthOf(setup.triggering)) return false;
  if (senders.some((other) => other.id !== sender.id && isActive(runOf(ledger.state(other), other)))) return false;
  return startsForWork(ledger, queue, senders)?.id === sender.id;
}

/**
 * Brings a channel's mode, timer and lane in line with its queue. Going inactive is decided under the queue's guard,
 * so a put either comes first and keeps the channel running, or finds it inactive and starts it.
 */
export function reviewChannel(ledger: Ledger, channel: Channel): void {
  const { now } = ledger;
  const catalog = ledger.catalog(channel.tenantId);
  const state = ledger.state(channel);
  const sends = channel.settings.type === "sender";
  const queue = transmissionQueueOf(catalog, channel);
  const held = queue && ledger.state(queue);
  let run = runOf(state, channel);
  if (run.mode === "inactive" && queue && hasWorkToStart(ledger, channel, queue)) run = started(run, now);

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

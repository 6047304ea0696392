import type { Definition } from "../../catalog/kinds.ts";
import type { Ledger } from "../../engine/commit/ledger.ts";
import type { Lane } from "../../engine/lanes/lane.ts";
import { randomId } from "../../platform/secrets.ts";
import { isActive, runOf, runSlot, streamSlot } from "./channel-state.ts";
import { type Channel, partnerOf, sendersOf, transmissionQueueOf } from "./find-channels.ts";
import type { Failure } from "./link.ts";
import { type Numbered, numberBatch, readInDoubt } from "./number-batch.ts";
import type { Receipt } from "./parcel.ts";

/** Even an interval of 0 must not make a channel spin. */
const SHORTEST_RETRY_SECONDS = 1;

/** One lane's hold on a sender, under one version of its settings. */
export interface Session {
  lane: Lane;
  sender: Channel;
  partnerId: number | undefined;
}

/** False once the lane has been replaced, or the channel stopped or changed. */
function stands(ledger: Ledger, { lane, sender, partnerId }: Session): boolean {
  const catalog = ledger.catalog(sender.tenantId);
  const state = ledger.state(sender);
  const current = catalog.byId("channel", sender.id);
  const unchanged =
    current?.revision === sender.revision && !current.deleted && partnerOf(catalog, sender)?.id === partnerId;
  return unchanged && state.epoch === lane.epoch && isActive(runOf(state, sender));
}

/** Schedules the next short or long retry, or stops the channel when none is left. */
export function noteFailure(ledger: Ledger, session: Session, { detail: error, busy }: Omit<Failure, "kind">): void {
  if (!stands(ledger, session)) return;
  const { shortRetries, shortRetryInterval, longRetries, longRetryInterval } = session.sender.settings;
  const state = ledger.state(session.sender);
  const run = runOf(state, session.sender);
  const failures = busy ? 0 : run.failures + 1;
  if (failures > shortRetries + longRetries) {
    runSlot.set(ledger, state, { ...run, mode: "stopped", since: ledger.now, failures, error, gaveUp: true });
    return;
  }
  const interval = busy ? 0 : failures <= shortRetries ? shortRetryInterval : longRetryInterval;
  const retryAt = ledger.now + Math.max(SHORTEST_RETRY_SECONDS, interval) * 1000;
  const since = run.mode === "retrying" ? run.since : ledger.now;
  runSlot.set(ledger, state, { ...run, mode: "retrying", since, failures, error, retryAt });
}

/** Takes the transmission queue for this sender, and gives the id of its stream. */
export function openStream(
  ledger: Ledger,
  session: Session,
): { queue: Definition<"queue">; stream: string } | undefined {
  const { sender } = session;
  const catalog = ledger.catalog(sender.tenantId);
  if (!stands(ledger, session) || !ledger.state(sender).laneWanted) return undefined;
  const queue = transmissionQueueOf(catalog, sender);
  const name = sender.settings.transmissionQueue;
  if (!queue) return void noteFailure(ledger, session, { detail: `There is no transmission queue "${name}".` });
  const state = ledger.state(queue);
  const stream = streamSlot.get(state) ?? { id: randomId("stream"), channel: sender.id, numbered: 0, inDoubt: [] };
  const rival = sendersOf(catalog, queue).find(({ id }) => id === stream.channel && id !== sender.id);
  if (rival && isActive(runOf(ledger.state(rival), rival)))
    return void noteFailure(ledger, session, { detail: `The channel "${rival.name}" is serving "${name}".` });
  streamSlot.set(ledger, state, { ...stream, channel: sender.id });
  return { queue, stream: stream.id };
}

/** After the receiver's first answer. Gives whether messages may flow. */
export function noteGreeting(ledger: Ledger, session: Session, queue: Definition<"queue">, receipt: Receipt): boolean {
  const held = ledger.state(queue);
  const stream = streamSlot.get(held);
  if (!stands(ledger, session) || stream?.channel !== session.sender.id) return false;
  const another = (stream.receiver ?? receipt.receiver) !== receipt.receiver;
  if (another && stream.inDoubt.some((batch) => readInDoubt(ledger, queue, batch).deliveries.length > 0)) {
    const detail =
      "A batch may have reached the receiver that it was paired with before. Pair it with that one to settle the batch, or start it with `resend` to send the batch here too.";
    noteFailure(ledger, session, { detail });
    return false;
  }
  // The receiver is ahead if this database was restored from a backup, and would take new messages for repeats.
  streamSlot.set(ledger, held, {
    ...stream,
    receiver: receipt.receiver,
    numbered: Math.max(stream.numbered, receipt.last),
  });
  const state = ledger.state(session.sender);
  const run = runOf(state, session.sender);
  const since = run.mode === "running" ? run.since : ledger.now;
  runSlot.set(ledger, state, { ...run, mode: "running", since, retryAt: undefined, peer: receipt.manager });
  return true;
}

/** The batch that follows the number `after`: one in doubt, or else a new one. */
export function nextBatch(
  ledger: Ledger,
  session: Session,
  queue: Definition<"queue">,
  after: number,
): Numbered | "idle" | "over" {
  const { sender } = session;
  const state = ledger.state(sender);
  const run = runOf(state, sender);
  const stream = streamSlot.get(ledger.state(queue));
  const current = transmissionQueueOf(ledger.catalog(sender.tenantId), sender);
  if (!stands(ledger, session) || run.mode !== "running" || !current || stream?.channel !== sender.id) return "over";
  const inDoubt = stream.inDoubt.find(({ last }) => last > after);
  const batch = inDoubt ? readInDoubt(ledger, queue, inDoubt) : numberBatch(ledger, current, sender.settings.batchSize);
  // With nothing to send, reaching the receiver is all the success that there can be.
  if (!batch && stream.inDoubt.length === 0) runSlot.set(ledger, state, { ...run, failures: 0, error: undefined });
  return batch ?? "idle";
}

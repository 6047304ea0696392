import type { Definition } from "../../catalog/kinds.ts";
import type { Ledger } from "../../engine/commit/ledger.ts";
import { deliveryQuery, type QueueKey } from "../../engine/commit/query.ts";
import { takeReady } from "../../engine/commit/take-ready.ts";
import { deadLetter, expire } from "../../engine/messages/dead-letter.ts";
import { type Delivery, hasExpired, READERS, STATE_CODES } from "../../engine/messages/delivery.ts";
import { MAX_BODY_BYTES } from "../../engine/messages/message.ts";
import { holdForTransfer } from "../../engine/readers/transfers.ts";
import { type Span, type Stream, streamSlot } from "./channel-state.ts";

/** Deliveries whose numbers are committed, in the order of those numbers. */
export interface Numbered {
  last: number;
  deliveries: Delivery[];
  /** While the queue's count of outside changes is still this, the deliveries are as they are here. */
  outsideChanges?: number;
}

const inSpan = deliveryQuery<QueueKey & { from: number; to: number }>(
  "deliveries-in-span",
  { from: "int8", to: "int8" },
  `d.seq between k."from" and k."to" order by d.seq limit 20000`,
);

const behindHead = deliveryQuery<QueueKey & { group: string; limit: number }>(
  "behind-group-head",
  { group: "text", limit: "int4" },
  `d.side = ${READERS} and d.group_key = k."group" and d.state = ${STATE_CODES.blocked} order by d.seq limit k."limit"`,
);

function spansOf(deliveries: Delivery[]): Span[] {
  const spans: Span[] = [];
  for (const seq of deliveries.map((delivery) => delivery.seq).sort((a, b) => a - b)) {
    const open = spans.at(-1);
    if (open?.[1] === seq - 1) open[1] = seq;
    else spans.push([seq, seq]);
  }
  return spans;
}

/** What is left of a batch in doubt: a purge may have removed some of it. */
export function readInDoubt(
  ledger: Ledger,
  queue: Definition<"queue">,
  { last, spans }: Stream["inDoubt"][number],
): Numbered {
  const deliveries = spans
    .flatMap(([from, to]) => ledger.read(inSpan, { tenantId: queue.tenantId, queueId: queue.id, from, to }) ?? [])
    .flatMap((row) => ledger.latest(row) ?? [])
    .filter(({ side, data }) => side === READERS && data.transfer !== undefined)
    .sort((a, b) => (a.data.transfer as number) - (b.data.transfer as number));
  return { last, deliveries };
}

/**
 * A batch keeps its order, so a group's later members may travel with its head, or a group would cross at one message
 * a round trip. They stay blocked, where time could still change them, so those with a timer wait their turn.
 */
function followersOf(ledger: Ledger, heads: Delivery[], room: number, bytes: number): Delivery[] {
  const limit = Math.floor(room / heads.length);
  const followers: Delivery[] = [];
  for (const { tenantId, queueId, group } of limit > 0 ? heads : []) {
    for (const row of ledger.read(behindHead, { tenantId, queueId, group: group as string, limit }) ?? []) {
      const { notBefore, expiresAt, destination, transfer } = row.data;
      if (ledger.changed(row) || row.size > bytes || !destination || notBefore || expiresAt || transfer) break;
      bytes -= row.size;
      followers.push(row);
    }
  }
  return followers;
}

/** Takes the next messages in the queue's order, and gives each its number. Undefined when there are none. */
export function numberBatch(ledger: Ledger, queue: Definition<"queue">, size: number): Numbered | undefined {
  const state = ledger.state(queue);
  const stream = streamSlot.get(state);
  if (!stream || !queue.settings.receiveEnabled) return undefined;

  const taken: Delivery[] = [];
  for (const ready of takeReady(ledger, queue, READERS, { count: size, bytes: MAX_BODY_BYTES })) {
    // It is in doubt already, and has since become its group's head.
    if (ready.data.transfer !== undefined) holdForTransfer(ledger, ready, ready.data.transfer);
    else if (hasExpired(ready, ledger.now)) expire(ledger, ready);
    else if (!ready.data.destination) deadLetter(ledger, ready, "undeliverable", "It has no destination.");
    else taken.push(ready);
  }
  if (taken.length === 0) return undefined;
  const bytesLeft = taken.reduce((left, delivery) => left - delivery.size, MAX_BODY_BYTES);
  const heads = taken.filter(({ group }) => group);
  const followers = followersOf(ledger, heads, size - taken.length, bytesLeft);
  const ordered = followers.length > 0 ? [...taken, ...followers].sort((a, b) => a.seq - b.seq) : taken;

  let last = stream.numbered;
  const deliveries = ordered.map((delivery) => holdForTransfer(ledger, delivery, ++last));
  streamSlot.set(ledger, state, {
    ...stream,
    numbered: last,
    inDoubt: [...stream.inDoubt, { last, spans: spansOf(ordered) }],
  });
  return { last, deliveries, outsideChanges: state.outsideChanges };
}

import type { Definition } from "../../catalog/kinds.ts";
import { formatAddress } from "../../catalog/names.ts";
import type { Ledger } from "../../engine/commit/ledger.ts";
import { consume } from "../../engine/messages/consume.ts";
import type { Unacknowledged } from "../../engine/messages/route-steps.ts";
import { beginSettling } from "../../engine/readers/transfers.ts";
import { noteUnacknowledged } from "../acknowledgements/acknowledge.ts";
import { runOf, runSlot, streamSlot } from "./channel-state.ts";
import type { Channel } from "./find-channels.ts";
import { type Numbered, readInDoubt } from "./number-batch.ts";
import type { Parcel, Receipt } from "./parcel.ts";
import { isTraced, reportHop } from "./report-hop.ts";

/** A batch that was sent, and how far the receiver says that it has come. */
export interface Sent extends Numbered {
  parcels: Parcel[];
  at: number;
  receipt: Receipt;
}

function whyUnacknowledged({ unacknowledged }: Receipt, { number }: Parcel): Unacknowledged | undefined {
  if (!unacknowledged) return "earlierRelease";
  return unacknowledged.includes(number) ? "notListed" : undefined;
}

/**
 * Removes from the transmission queue what the receiver has confirmed. A confirmation is true whichever worker got it,
 * so this does not check who holds the lane, and may be repeated.
 */
export function confirmBatch(ledger: Ledger, sender: Channel, queue: Definition<"queue">, sent: Sent): void {
  const { at, receipt } = sent;
  const state = ledger.state(queue);
  const stream = streamSlot.get(state);
  const batch = stream?.inDoubt.find(({ last }) => last === sent.last);
  if (!stream || !batch || stream.receiver !== receipt.receiver) return;

  const parcels = new Map(sent.parcels.map((parcel) => [parcel.number, parcel]));
  const whole = receipt.last >= sent.last && parcels.size === sent.deliveries.length;
  const trusted = whole && sent.outsideChanges === state.outsideChanges;
  const { deliveries } = trusted ? sent : readInDoubt(ledger, queue, batch);
  if (trusted) beginSettling(ledger, deliveries);
  let confirmed = 0;
  for (const delivery of deliveries) {
    const parcel = parcels.get(delivery.data.transfer as number);
    if (!parcel || parcel.number > receipt.last) break;
    const { message, hops, reportTo } = parcel;
    const targetQueue = formatAddress(parcel.destination);
    ledger.record(delivery, {
      type: "transferred",
      channel: sender.id,
      toManager: receipt.manager,
      targetQueue,
      hops,
      at,
    });
    if (isTraced(message)) {
      const sighting = { manager: sender.manager, nextManager: receipt.manager, hops, targetQueue, at };
      reportHop(ledger, delivery, message, reportTo, { event: "sent", ...sighting });
    }
    const cause = parcel.acknowledge && whyUnacknowledged(receipt, parcel);
    if (cause) noteUnacknowledged(ledger, delivery, { cause, manager: receipt.manager });
    consume(ledger, delivery, "channel");
    confirmed++;
  }
  if (confirmed === deliveries.length)
    streamSlot.set(ledger, state, { ...stream, inDoubt: stream.inDoubt.filter((other) => other !== batch) });
  if (confirmed === 0) return;
  const own = ledger.state(sender);
  const run = runOf(own, sender);
  runSlot.set(ledger, own, {
    ...run,
    failures: 0,
    error: undefined,
    transferredAt: ledger.now,
    messages: run.messages + confirmed,
  });
}

import { formatAddress } from "../../catalog/names.ts";
import type { Ledger } from "../../engine/commit/ledger.ts";
import { outcomeOfLetter, owedAfter } from "../../engine/messages/acknowledgements.ts";
import { deadLetterQueueOf } from "../../engine/messages/dead-letter.ts";
import type { DeliveryData } from "../../engine/messages/delivery-data.ts";
import { sizeOf } from "../../engine/messages/message.ts";
import type { HopOutcome } from "../../engine/messages/route-steps.ts";
import { MAX_HOPS, routeTo, sendAlong } from "../../engine/messages/route-to.ts";
import type { Route } from "../../engine/routing/resolve-name.ts";
import { withoutNearNames } from "../../platform/near-names.ts";
import { acknowledge, noteUnacknowledged } from "../acknowledgements/acknowledge.ts";
import { deadLetterUnplaced, type Unplaceable } from "./dead-letter-unplaced.ts";
import type { Channel } from "./find-channels.ts";
import type { Parcel } from "./parcel.ts";
import { isTraced, reportHop } from "./report-hop.ts";
import { reportAddressOf } from "./reports.ts";

/** `passing`: the queue is full or inhibited, which may end. */
export type Placement = Route | ({ kind: "unplaceable"; passing?: boolean } & Unplaceable);

/** Each manager on the way resolves the destination again. */
export function placementOf(ledger: Ledger, receiver: Channel, fromManager: string, parcel: Parcel): Placement {
  const kind = "unplaceable";
  if (parcel.fault) return { kind, reason: "undeliverable", detail: parcel.fault };
  const route = routeTo(ledger, receiver.tenantId, receiver.manager, formatAddress(parcel.destination));
  if (route.kind === "noRoute") {
    const passing = route.code === "queue_full" || route.code === "put_inhibited";
    return { kind, reason: "undeliverable", detail: withoutNearNames(route.message), passing };
  }
  if (parcel.hops + 1 < MAX_HOPS || (!route.destination && parcel.hops < MAX_HOPS)) return route;
  const way = [...(parcel.path ?? []), fromManager, receiver.manager].join(" → ");
  return { kind, reason: "loop", detail: `It has made ${MAX_HOPS} hops, so it is taken to be in a loop: ${way}.` };
}

function outcomeOf(placement: Placement, probe: boolean | undefined): HopOutcome {
  if (placement.kind === "unplaceable") return "deadLettered";
  return placement.destination ? "passedOn" : probe ? "discarded" : "delivered";
}

/** Puts a parcel where it belongs, and reports its arrival. One from another tenant is stored first. */
export function placeParcel(
  ledger: Ledger,
  receiver: Channel,
  from: { manager: string; foreign: boolean },
  parcel: Parcel,
  placement: Placement,
): void {
  const { tenantId, manager } = receiver;
  const { message, destination, budget, ttlMs, path, acknowledge: owed } = parcel;
  const { priority, probe } = message.properties;
  const catalog = ledger.catalog(tenantId);
  const queue = placement.kind === "route" ? placement.queue : deadLetterQueueOf(catalog, manager);
  const on = { tenantId, queueId: queue.id, messageId: message.id };
  const [hops, targetQueue, outcome] = [parcel.hops + 1, formatAddress(destination), outcomeOf(placement, probe)];
  const arrived = { channel: receiver.id, fromManager: from.manager, hops, targetQueue, outcome };
  if (from.foreign) {
    const crossing = { ...arrived, at: ledger.now, path };
    ledger.store(tenantId, { ...message, properties: { ...message.properties, queueId: queue.id, crossing } });
  } else ledger.record(on, { type: "transferredIn", ...arrived });

  if (parcel.unlistedReplyTo) noteUnacknowledged(ledger, on, { cause: "notListed", manager });

  const data: DeliveryData = { hops, budget, acknowledge: owed };
  if (ttlMs !== undefined) data.expiresAt = Math.ceil(ledger.now + ttlMs);
  if (isTraced(message)) {
    data.reportTo = reportAddressOf(catalog, manager, parcel.reportTo);
    const sighting = { manager, nextManager: null, hops, targetQueue, outcome, at: ledger.now };
    reportHop(ledger, on, message, data.reportTo, { event: "received", ...sighting });
  }
  const arrival = { messageId: message.id, priority, size: sizeOf(message), group: message.group, data };
  if (placement.kind === "unplaceable") {
    const failure = outcomeOfLetter(placement.reason);
    deadLetterUnplaced(ledger, queue, arrival, destination, placement, owedAfter(owed, failure.kind));
    if (owed) acknowledge(ledger, on, owed, failure, destination);
  } else if (outcome === "discarded") ledger.record(on, { type: "discarded", cause: "probe" }, true);
  else sendAlong(ledger, placement, arrival);
}

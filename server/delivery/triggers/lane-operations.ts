import type { Ledger } from "../../engine/commit/ledger.ts";
import { takeReady } from "../../engine/commit/take-ready.ts";
import type { Lane } from "../../engine/lanes/lane.ts";
import { type Delivery, LANE, State } from "../../engine/messages/delivery.ts";
import { REWOUND } from "../../engine/messages/queue-state.ts";
import { scrubStep } from "../../engine/messages/steps.ts";
import { passOnDelayed } from "../../engine/messages/take-up.ts";
import type { Pass } from "./pass.ts";
import { settlePass } from "./settle-pass.ts";

export interface ClaimRequest {
  count: number;
  bytes: number;
  /** Look again from the start, because deliveries that were handed over may have gone astray. */
  rewind: boolean;
  holds(seq: number): boolean;
}

/** Claims by reading: only the queue's floors move. The commit hands the deliveries to the lane. */
export function claimDeliveries(ledger: Ledger, lane: Lane, request: ClaimRequest): void {
  const { tenantId, id: queueId } = lane;
  ledger.catalog(tenantId);
  const { state, claimed } = ledger.page(tenantId, queueId);
  if (state.epoch !== lane.epoch || state.takenUpTo !== null) return;
  if (request.rewind) state.floors[LANE] = REWOUND;
  if (state.head !== 0 && !state.headWaits && !request.holds(state.head)) {
    const head = ledger.find({ tenantId, queueId, seq: state.head, side: LANE });
    if (head?.state === State.ready) claimed.push(head);
    else state.head = 0;
  }
  claimed.push(...takeReady(ledger, { tenantId, queueId }, LANE, request.count, request.bytes));
}

export interface Settlement {
  delivery: Delivery;
  /** Undefined if the delivery is still delayed, or its message could not be found. */
  pass: Pass | undefined;
  /** The queue's count of disturbances when the delivery was claimed. */
  disturbed: number;
  /** An earlier try may have committed. */
  repeat: boolean;
}

/** While nobody else has touched the lane's deliveries, the claimed row is trusted, and settling needs no read. */
export function settleDelivery(ledger: Ledger, lane: Lane, { delivery, pass, disturbed, repeat }: Settlement): void {
  const page = ledger.page(lane.tenantId, lane.id);
  const { state } = page;
  const fenced = state.epoch !== lane.epoch;
  const current = fenced
    ? undefined
    : state.disturbed === disturbed && !repeat
      ? ledger.latest(delivery)
      : ledger.find(delivery);
  if (current?.state === State.ready && current.data.passes === delivery.data.passes) {
    page.settling = (page.settling ?? new Set()).add(delivery.seq);
    if (current.data.notBefore !== undefined) passOnDelayed(ledger, current);
    else if (pass) settlePass(ledger, current, pass);
    else ledger.remove(current);
    return;
  }
  // The delivery has moved on without us, but the calls were made, and its history should say so.
  // If it is gone, it may have been erased.
  for (const step of repeat ? [] : (pass?.steps ?? []))
    if (step.type === "attempt") ledger.record(delivery, { ...(current ? step : scrubStep(step)), retryAt: undefined });
  if (fenced) return;
  if (current?.state === State.ready) page.claimed.push(current);
  else if (state.head === delivery.seq && !state.headWaits) state.head = 0;
}

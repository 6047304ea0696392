import type { Ledger } from "../commit/ledger.ts";
import { planOf } from "../commit/plan.ts";
import { deadLetter } from "../messages/dead-letter.ts";
import type { Delivery, Status } from "../messages/delivery.ts";
import { isResting } from "../messages/delivery.ts";
import type { TopicProgress, TriggerProgress } from "../messages/delivery-data.ts";
import { wakeForLane } from "../messages/make-ready.ts";
import { scrubStep } from "../messages/steps.ts";
import type { Claim, Settlement } from "./claim.ts";
import type { Lane } from "./lane.ts";

const MOST_FAULTS = 3;
const FAULT_DELAY_MS = 1000;

export interface Settling {
  claim: Claim;
  settlement: Settlement;
  /** Whether the lane lets go of the claim. */
  final: boolean;
  /** An earlier try may have committed. */
  repeat: boolean;
}

/**
 * Applies a settlement, at most once however often it is tried. While the lane has missed nothing, the claimed row is
 * trusted, and settling needs no read. Gives the row as it is left, if it is still the one that was claimed.
 */
export function settleClaim(
  ledger: Ledger,
  lane: Lane,
  { claim, settlement, final, repeat }: Settling,
): Delivery | undefined {
  const plan = planOf(ledger);
  const queue = plan.open(lane.tenantId, lane.id);
  const { delivery } = claim;
  const fenced = queue.state.epoch !== lane.epoch;
  const trusted = claim.trusted && queue.laneIsInStep && !repeat;
  const found = fenced ? undefined : trusted ? plan.latest(delivery) : plan.find(delivery);
  // After a failover, another message can have the same sequence number.
  const current = found?.messageId === delivery.messageId && found.state !== "stuck" ? found : undefined;
  const { passes = 0 } = delivery.data;
  plan.writes++;
  if (!fenced) queue.settling.add(delivery.seq);
  if (!fenced && final) queue.released.add(delivery.seq);

  const outOfTurn = (): boolean => queue.state.serialized && queue.state.head !== delivery.seq;
  // A failover can bring back earlier messages. Their forwards must be made first, so this settlement is then dropped.
  const overtakes =
    claim.serverStart !== plan.catalog(lane.tenantId).tenant.serverStart &&
    (outOfTurn() || current?.state === "blocked");

  if (current && (current.data.passes ?? 0) === passes && !overtakes) {
    settlement.apply(plan, plan.update(current, { data: { ...current.data, passes: passes + 1 } }));
    const left = plan.latest(current);
    // The delivery began before the queue was serialized. Only the head may wait, or later messages would overtake it.
    if (left && isResting(left) && outOfTurn()) wakeForLane(plan, left);
    return plan.latest(current);
  }
  // The settlement is dropped, but the history still gets its calls. If the delivery is gone, the message may have been
  // erased, so whatever could quote it is taken out.
  for (const step of repeat ? [] : (settlement.callsMade?.() ?? []))
    plan.record(delivery, current ? step : scrubStep(step));
  // An empty update makes the commit hand the ready delivery to the lane again, or move the cursors back to it.
  if (final && found?.state === "ready") plan.update(found, {});
  return repeat && current?.data.passes === passes + 1 ? current : undefined;
}

export function noteProgress(ledger: Ledger, delivery: Delivery, progress: TriggerProgress & TopicProgress): Delivery {
  return planOf(ledger).update(delivery, { data: { ...delivery.data, ...progress } });
}

export type LaneWait = Extract<Status, { state: "scheduled" | "parked" | "awaitingCommand" }>;

/** Sets a delivery aside until its retry is due, its endpoint has room or its command has ended. */
export function setWaiting(ledger: Ledger, delivery: Delivery, wait: LaneWait, retryAt?: number): void {
  // If it is blocked, an earlier member of its group has changed sides meanwhile. It gets a new pass after that member.
  if (delivery.state !== "blocked") planOf(ledger).update(delivery, { ...wait, data: { ...delivery.data, retryAt } });
}

export function setAside(ledger: Ledger, delivery: Delivery, cause: string): void {
  deadLetter(ledger, delivery, "undeliverable", `Signalbox failed to process it: ${cause}`);
}

/**
 * After an error of Signalbox's own. The delivery is tried a few times more, and is then dead-lettered with the cause.
 */
export function retryAfterFault(ledger: Ledger, delivery: Delivery, cause: string): void {
  const faults = (delivery.data.faults ?? 0) + 1;
  if (faults >= MOST_FAULTS) setAside(ledger, delivery, cause);
  else
    setWaiting(
      ledger,
      noteProgress(ledger, delivery, { faults }),
      { state: "scheduled" },
      ledger.now + faults * FAULT_DELAY_MS,
    );
}

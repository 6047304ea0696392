import type { Job } from "pg-boss";
import { Refusal } from "../../platform/errors.ts";
import type { Ledger, StateKey } from "../commit/ledger.ts";
import type { Operation } from "../commit/operation.ts";
import { planOf } from "../commit/plan.ts";
import { hasLaneDeliveries, newToken, type QueueState } from "../messages/queue-state.ts";

/**
 * If the state still names a holder, that worker died or was cut off, and may have made calls that were never recorded.
 * Gives the sequence numbers for which it may have.
 */
function takeoverOf(state: QueueState, at: number): QueueState["takeover"] {
  if (!state.holder || !hasLaneDeliveries(state)) return null;
  return state.serialized ? { at, from: state.head, to: state.head } : { at, from: 1, to: state.lastSeq };
}

/** Fences off the previous holder, and gives back all that it had claimed. Returns the new epoch. */
export function beginHold(
  lane: StateKey,
  process: number,
  job: Job<StateKey>,
  isHeld: () => boolean,
): Operation<number> {
  return {
    tenantId: lane.tenantId,
    queueId: lane.id,
    apply(ledger) {
      // Without this check, a process that froze just after it fetched the job would take the lane from its successor.
      if (!isHeld()) throw new Refusal("unavailable", "The lane's job may have gone to another worker.");
      const state = planOf(ledger).edit(lane);
      state.takeover = takeoverOf(state, ledger.now);
      state.holder = { process, jobId: job.id, retryCount: job.retryCount };
      // The new holder does not know this token, so its first commit reads the queue from the start.
      state.claimsToken = newToken();
      return ++state.epoch;
    },
  };
}

export function endHold(lane: StateKey, epoch: number): Operation<void> {
  return {
    tenantId: lane.tenantId,
    queueId: lane.id,
    apply(ledger) {
      const state = planOf(ledger).edit(lane);
      if (state.epoch === epoch) state.holder = null;
    },
  };
}

/** For a feature that has its own kind of lane: whether that lane should run. */
export function setLaneWanted(ledger: Ledger, lane: StateKey, wanted: boolean): void {
  planOf(ledger).edit(lane).laneWanted = wanted;
}

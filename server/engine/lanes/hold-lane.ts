import type { Job } from "pg-boss";
import type { Operation } from "../commit/operation.ts";
import { LANE } from "../messages/delivery.ts";
import { REWOUND } from "../messages/queue-state.ts";

export interface LaneKey {
  tenantId: number;
  id: number;
}

/** Fences off the previous holder, and gives back all that it had claimed. Returns the new epoch. */
export function beginHold(lane: LaneKey, process: number, job: Job<LaneKey>): Operation<number> {
  return {
    tenantId: lane.tenantId,
    queueId: lane.id,
    apply(ledger) {
      ledger.catalog(lane.tenantId);
      const state = ledger.state(lane);
      state.holder = { process, jobId: job.id, retryCount: job.retryCount };
      state.floors[LANE] = REWOUND;
      return ++state.epoch;
    },
  };
}

export function endHold(lane: LaneKey, epoch: number): Operation<void> {
  return {
    tenantId: lane.tenantId,
    queueId: lane.id,
    apply(ledger) {
      const state = ledger.state(lane);
      if (state.epoch === epoch) state.holder = null;
    },
  };
}

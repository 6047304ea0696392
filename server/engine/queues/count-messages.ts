import type { StateKey } from "../commit/ledger.ts";
import type { Engine } from "../engine.ts";
import { awaitArrivals } from "../messages/await-arrivals.ts";
import { readStates } from "../messages/read-states.ts";
import { isHeldElsewhere, runTimers } from "../messages/run-timers.ts";

/** The most commits that a count makes to run due timers, some hundreds in each. The rest are left to the sweep. */
const TIMER_COMMITS = 4;

export interface MessageCounts {
  /** Messages that wait for nothing but their turn. */
  waiting: number;
  leased: number;
  /** All the rest: they wait for a delay, a retry, an endpoint, a command or a person. */
  later: number;
}

/**
 * Runs due timers first, so that a lease or a delay that has ended counts as ended. It reads the state, not the rows.
 */
export async function countMessages(engine: Engine, { tenantId, id }: StateKey): Promise<MessageCounts> {
  await awaitArrivals(engine, tenantId);
  for (let commits = 0; ; commits++) {
    const state = (await readStates(engine.pool, tenantId, [id])).get(id);
    if (!state) return { waiting: 0, leased: 0, later: 0 };
    const { depth, leased, deliveriesDueAt } = state;
    const due = deliveriesDueAt !== null && deliveriesDueAt <= engine.clock.now();
    if (!due || isHeldElsewhere(state, engine.processId) || commits === TIMER_COMMITS) {
      const waiting = state.waiting.reduce((sum, count) => sum + count, 0);
      return { waiting, leased, later: depth - waiting - leased };
    }
    await engine.committer.commit(runTimers({ tenantId, id }));
  }
}

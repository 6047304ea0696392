import type { StateKey } from "../commit/ledger.ts";
import type { Engine } from "../engine.ts";
import { awaitArrivals } from "../messages/await-arrivals.ts";
import { readStates } from "../messages/read-states.ts";
import { isHeldElsewhere, runTimers } from "../messages/run-timers.ts";

/** Each serves some hundreds of timers. Any more than that are left to the sweep, so that the cost has a bound. */
const TIMER_COMMITS = 4;

export interface MessageCounts {
  /** For nothing but their turn. */
  waiting: number;
  leased: number;
  /** All the rest: they wait for a delay, a retry, an endpoint, a command or a person. */
  later: number;
}

/** As of now, and not of the last sweep: a lease or a delay that has ended counts as ended. It counts no rows. */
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

import type { Queryable } from "../../platform/database.ts";
import type { HandOver } from "./claimant.ts";
import type { CommitContext } from "./commit-context.ts";
import { appointGroupHeads } from "./group-heads.ts";
import { handOver } from "./hand-over.ts";
import type { Pending } from "./operation.ts";
import { Plan } from "./plan.ts";
import type { Snapshot } from "./snapshot.ts";

/** Each rehearsal loads one more level of what the plan depends on. No real operation is nearly this deep. */
const MOST_REHEARSALS = 100;

export interface Planned {
  plan: Plan;
  /** In the order of the batch. */
  results: unknown[];
  failures: Map<Pending, unknown>;
  handOvers: HandOver[];
}

/** The steps that follow a batch's operations, in their order. */
function close(plan: Plan): HandOver[] {
  for (const queue of plan.queues.values()) if (queue.rows.size > 0) appointGroupHeads(plan, queue);
  const rowsChanged = (): number => plan.queues.values().reduce((sum, { replacements }) => sum + replacements, 0);
  const before = rowsChanged();
  for (const { stored, state } of plan.queues.values()) {
    if (stored) for (const hook of plan.context.hooks) hook.closing?.(plan, state);
  }
  if (rowsChanged() !== before) for (const queue of plan.queues.values()) appointGroupHeads(plan, queue);
  return [...plan.queues.values()].flatMap((queue) => (queue.stored && handOver(plan, queue)) || []);
}

/** Applies the batch's operations in order, as often as it takes to know all that they ask for. */
export async function makePlan(
  context: CommitContext,
  database: Queryable,
  snapshot: Snapshot,
  batch: Pending[],
): Promise<Planned> {
  // The operations that threw after changing something. The plan is made again without them, which undoes their
  // changes.
  const undone = new Map<Pending, unknown>();
  for (let rehearsals = 0; rehearsals < MOST_REHEARSALS; ) {
    if (snapshot.lacking) {
      rehearsals++;
      await snapshot.supply(database);
    }
    const plan = new Plan(snapshot, context);
    const failures = new Map(undone);
    const undoneBefore = undone.size;
    const results = batch.map((pending) => {
      if (undone.has(pending)) return undefined;
      const { writes } = plan;
      plan.operation = pending.operation;
      try {
        return pending.operation.apply(plan);
      } catch (error) {
        failures.set(pending, error);
        // Only the first such failure is final. A later operation saw this one's changes, so it gets another run.
        if (plan.writes !== writes && !snapshot.lacking && undone.size === undoneBefore) undone.set(pending, error);
        return undefined;
      }
    });
    if (undone.size > undoneBefore) continue;
    plan.operation = undefined;
    const handOvers = close(plan);
    if (!snapshot.lacking) return { plan, results, failures, handOvers };
  }
  throw new Error(`A commit still lacked rows after ${MOST_REHEARSALS} reads.`);
}

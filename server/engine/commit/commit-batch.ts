import type pg from "pg";
import type { Queryable } from "../../platform/database.ts";
import { nextDueAt } from "../messages/queue-state.ts";
import type { CommitContext } from "./commit-context.ts";
import type { Page } from "./ledger.ts";
import { makePlan, type Plan } from "./make-plan.ts";
import type { Pending } from "./operation.ts";
import { Snapshot } from "./snapshot.ts";
import { pageChanged, writePlan } from "./write-plan.ts";

/** How long one lost guess makes a queue worth locking first. */
const CONTENDED_MS = 1000;

/** Given the operations whose queue someone else has locked. */
export type SetAside = (batch: Pending[]) => void;

interface Attempt {
  batch: Pending[];
  /** Queue ids with their tenants. When empty, nothing is locked before the write. */
  locks: Map<number, number>;
}

function announce(context: CommitContext, batch: Pending[], plan: Plan, changed: Page[]): void {
  for (const { stored, state, rows } of changed) {
    if (stored) context.ownWrites.advance(stored.state, rows);
    state.revision++;
    const newest = context.cache.get(state.id)?.state.revision ?? 0;
    if (state.revision > newest) context.cache.set(state.id, { state, dueAt: nextDueAt(state) });
  }
  for (const effect of plan.ledger.effects) effect();
  // The lanes go first: a webhook is on its way before its put is answered.
  for (const [{ state }, handed] of plan.handed) {
    context.claimants.get(state.id)?.accept(handed, plan.ledger.messages, state);
    for (const observer of context.observers) observer(state);
  }
  batch.forEach((pending, index) => {
    if (plan.failures.has(pending)) pending.reject(plan.failures.get(pending));
    else pending.resolve(plan.results[index]);
  });
}

/** Returns whether it committed. If not, `attempt.locks` has gained the queues that were stale. */
async function planAndWrite(
  context: CommitContext,
  attempt: Attempt,
  snapshot: Snapshot,
  database: Queryable,
  end?: () => Promise<unknown>,
): Promise<boolean> {
  const plan = await makePlan(context, database, snapshot, attempt.batch);
  const { pages } = plan.ledger;
  const changed = [...pages.values()].filter(pageChanged);
  const [stale] = await Promise.all([writePlan(database, plan.ledger, changed), end?.()]).catch((error: unknown) => {
    // The write may have happened.
    for (const id of pages.keys()) {
      context.cache.delete(id);
      context.claimants.get(id)?.doubt();
    }
    throw error;
  });
  if (!stale) {
    announce(context, attempt.batch, plan, changed);
    return true;
  }
  for (const id of stale.queues) {
    context.cache.delete(id);
    // A change of settings also moves a queue's revision, and is no sign of a rival.
    if (stale.tenants.length === 0) context.contended.set(id, performance.now() + CONTENDED_MS);
    attempt.locks.set(id, (pages.get(id) as Page).state.tenantId);
  }
  await snapshot.reload(stale.tenants);
  return false;
}

async function underLocks(
  context: CommitContext,
  attempt: Attempt,
  client: pg.PoolClient,
  setAside?: SetAside,
): Promise<boolean> {
  const snapshot = new Snapshot(context.cache, context.catalogs);
  const [, missed] = await Promise.all([
    client.query("begin"),
    snapshot.loadStates(client, attempt.locks, setAside ? "skip" : "wait"),
  ]);
  if (setAside && missed.length > 0) {
    // A missed queue that is nobody's main one, such as a dead-letter queue, could be anybody's.
    const known = missed.every((id) => attempt.batch.some(({ operation }) => operation.queueId === id));
    const waits = ({ operation }: Pending): boolean => !known || missed.includes(operation.queueId);
    setAside(attempt.batch.filter(waits));
    attempt.batch = attempt.batch.filter((pending) => !waits(pending));
    for (const id of missed) attempt.locks.delete(id);
  }
  return planAndWrite(context, attempt, snapshot, client, () => client.query("commit"));
}

/**
 * Commits `attempt.batch` and answers each operation. The first try trusts the cached states and takes one round trip.
 * Queues that prove stale are locked for the next. With `setAside`, it never waits for a lock.
 */
export async function commitBatch(
  context: CommitContext,
  attempt: { batch: Pending[] },
  setAside?: SetAside,
): Promise<void> {
  const locks = new Map<number, number>();
  const now = performance.now();
  for (const { operation } of context.contended.size > 0 ? attempt.batch : []) {
    if ((context.contended.get(operation.queueId) ?? 0) > now) locks.set(operation.queueId, operation.tenantId);
    else context.contended.delete(operation.queueId);
  }
  const locking = Object.assign(attempt, { locks });
  for (let committed = false; !committed; ) {
    const client = await context.enginePool.connect();
    try {
      committed =
        locks.size === 0
          ? await planAndWrite(context, locking, new Snapshot(context.cache, context.catalogs), client)
          : await underLocks(context, locking, client, setAside);
    } catch (error) {
      // Closing the connection ends its transaction, whatever state that is in.
      client.release(true);
      throw error;
    }
    client.release();
  }
}

import type pg from "pg";
import type { Queryable } from "../../platform/database.ts";
import { Refusal } from "../../platform/errors.ts";
import { nextDueAt } from "../messages/queue-state.ts";
import { announceArrivalRows, holderElsewhere, readArrivals } from "./arrival-rows.ts";
import type { CommitContext } from "./commit-context.ts";
import type { Planned } from "./make-plan.ts";
import { makePlan } from "./make-plan.ts";
import type { Pending } from "./operation.ts";
import type { QueuePlan } from "./queue-plan.ts";
import { Snapshot } from "./snapshot.ts";
import type { Written } from "./write-plan.ts";
import { writePlan } from "./write-plan.ts";

/** Each failed try locks more queues or loads newer settings, so only a fault or a storm of changes needs this many. */
const MOST_TRIES = 50;
/**
 * The code for a null in a NOT NULL column. The write raises it on purpose when another process has just written the
 * same row in one of these tables.
 */
const ROW_TAKEN = "23502";
const SELF_GUARDING_TABLES = ["idempotency_key", "outbox_mark", "schedule_state"];

/** Is given the operations whose queue someone else has locked, so that the rest can commit without them. */
export type SetAside = (batch: Pending[]) => void;

interface Attempt {
  batch: Pending[];
  /** Queue ids with their tenants. When empty, nothing is locked before the write. */
  locks: Map<number, number>;
  /** Queues that have refused an arrival row, and so must be planned on. */
  direct: Set<number>;
}

export function databaseUnavailable(): Refusal {
  const message = "The database is unavailable, so the request may or may not have taken effect. Try again.";
  return new Refusal("unavailable", message, { retryAfterSeconds: 1 });
}

function announce(context: CommitContext, batch: Pending[], planned: Planned, written: Written): void {
  const { plan, handOvers, failures, results } = planned;
  for (const [id, address] of written.addresses) {
    const { stored, state, rows } = plan.queues.get(id) as QueuePlan;
    if (stored) context.ownWrites.advance(stored.state, written.revision, rows);
    state.revision = written.revision;
    context.cache.set(id, { state, address, dueAt: nextDueAt(state) });
  }
  for (const effect of plan.effects) effect();
  // The lanes go first: a webhook is on its way before its put is answered.
  for (const handOver of handOvers) context.claimants.get(handOver.state.id)?.accept(handOver);
  if (plan.arrivals.size > 0) announceArrivalRows(context, plan);
  for (const { state } of plan.queues.values()) for (const observer of context.observers) observer(state);
  batch.forEach((pending, index) => {
    if (failures.has(pending)) pending.reject(failures.get(pending));
    else pending.resolve(results[index]);
  });
}

/** Returns whether the batch was committed. If not, `attempt` and the context are updated for the next try. */
async function planAndWrite(
  context: CommitContext,
  attempt: Attempt,
  snapshot: Snapshot,
  database: Queryable,
  end?: () => Promise<unknown>,
): Promise<boolean> {
  // Arrival rows that are expected are asked for before planning, so that the batch is not planned once just to ask.
  for (const { operation } of attempt.batch) {
    const { tenantId, queueId, ignoresArrivals } = operation;
    const expected = !ignoresArrivals && context.claimants.has(queueId) && context.receiving.has(queueId);
    const stored = expected ? snapshot.state(tenantId, queueId) : undefined;
    if (stored) readArrivals(snapshot, stored.state);
  }
  const planned = await makePlan(context, database, snapshot, attempt.batch);
  const { queues } = planned.plan;
  const [outcome] = await Promise.all([writePlan(database, planned.plan), end?.()]).catch((error: unknown) => {
    // The write may have happened.
    for (const id of queues.keys()) context.cache.delete(id);
    throw error;
  });
  if (outcome.kind === "written") {
    announce(context, attempt.batch, planned, outcome);
    return true;
  }
  for (const id of outcome.queues) {
    context.cache.delete(id);
    // A change of settings also changes a queue's revision, and does not mean that another process competes for it.
    if (outcome.tenants.length === 0) context.contended.add(id);
    attempt.locks.set(id, (queues.get(id) as QueuePlan).state.tenantId);
  }
  for (const id of outcome.withArrivals) context.receiving.add(id);
  for (const id of outcome.withRepeats) context.repeating.add(id);
  for (const id of outcome.refusedArrivals) {
    context.cache.delete(id);
    attempt.direct.add(id);
  }
  await snapshot.reload(outcome.tenants);
  return false;
}

async function underLocks(
  context: CommitContext,
  attempt: Attempt,
  client: pg.PoolClient,
  setAside?: SetAside,
): Promise<boolean> {
  const snapshot = new Snapshot(context, attempt.direct);
  const [, missed] = await Promise.all([
    client.query("begin"),
    snapshot.loadStates(client, attempt.locks, setAside ? "skip" : "wait"),
  ]);
  if (setAside && missed.length > 0) {
    // If a locked queue is no operation's main one, such as a dead-letter queue, any of them may need it, so all wait.
    const known = missed.every((id) => attempt.batch.some(({ operation }) => operation.queueId === id));
    const waits = ({ operation }: Pending): boolean => !known || missed.includes(operation.queueId);
    setAside(attempt.batch.filter(waits));
    attempt.batch = attempt.batch.filter((pending) => !waits(pending));
    for (const id of missed) attempt.locks.delete(id);
  }
  return planAndWrite(context, attempt, snapshot, client, () => client.query("commit"));
}

/**
 * Commits `work.batch` and answers each operation. The first try trusts the cached states and takes one round trip.
 * Queues that prove stale are locked for the next. With `setAside`, it never waits for a lock.
 */
export async function commitBatch(
  context: CommitContext,
  work: { batch: Pending[] },
  setAside?: SetAside,
): Promise<void> {
  const attempt = Object.assign(work, { locks: new Map<number, number>(), direct: new Set<number>() });
  for (const { operation } of attempt.batch) {
    const { tenantId, queueId, refusable } = operation;
    if (context.contended.has(queueId) && !(refusable && holderElsewhere(context, queueId)))
      attempt.locks.set(queueId, tenantId);
  }
  for (let tries = 0; tries < MOST_TRIES; tries++) {
    const client = await context.enginePool.connect();
    try {
      const committed =
        attempt.locks.size === 0
          ? await planAndWrite(context, attempt, new Snapshot(context, attempt.direct), client)
          : await underLocks(context, attempt, client, setAside);
      client.release();
      if (committed) return;
    } catch (error) {
      // Closing the connection ends its transaction, whatever state that is in.
      client.release(true);
      const { code, table = "" } = error as pg.DatabaseError;
      if (code !== ROW_TAKEN || !SELF_GUARDING_TABLES.includes(table)) throw error;
    }
  }
  context.log.error({ tries: MOST_TRIES }, "a commit found its queues or settings changed at every try");
  for (const pending of attempt.batch) pending.reject(databaseUnavailable());
}

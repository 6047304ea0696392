import type { Column } from "../../platform/binary-array.ts";
import { array, asScalars } from "../../platform/binary-array.ts";
import type { Queryable } from "../../platform/database.ts";
import { rowsOf } from "../../platform/database.ts";
import { hasParked } from "../messages/counts.ts";
import type { Delivery } from "../messages/delivery.ts";
import { DEFERRED_MARK, dueAtOf, placeOf, STATE_CODES } from "../messages/delivery.ts";
import { subscriptionOf } from "../messages/delivery-data.ts";
import type { IdempotencyKey } from "../messages/idempotency-keys.ts";
import { hasLaneWork, nextDueAt, serialise } from "../messages/queue-state.ts";
import { deepestFor } from "./arrival-rows.ts";
import type { Plan } from "./plan.ts";
import type { QueuePlan } from "./queue-plan.ts";
import type { Part } from "./write.sql.ts";
import { writeStatement } from "./write.sql.ts";

export interface Written {
  kind: "written";
  /** The new revision of each state that changed, and where its row now is. */
  revision: number;
  addresses: [id: number, address: string][];
}

/** Nothing was written, because of these queues and tenants. */
export interface Stale {
  kind: "stale";
  /** The queues and tenants that have changed since the plan read them. */
  queues: number[];
  tenants: number[];
  /** Queues that have arrival rows which the plan did not look for. */
  withArrivals: number[];
  /** Queues on which an idempotency key that the plan took to be new is in use. */
  withRepeats: number[];
  /** Queues that cannot be given an arrival row now. */
  refusedArrivals: number[];
}

/**
 * A revision comes from the time and not from a counter, so that none is used again after a failover has lost commits.
 */
function nextRevision(changed: QueuePlan[]): number {
  const micros = Date.now() * 1000 + Math.floor(Math.random() * 1000);
  return changed.reduce((next, { state }) => Math.max(next, state.revision + 1), micros);
}

function dataOf({ data }: Delivery): string | null {
  for (const _ in data) return JSON.stringify(data);
  return null;
}

function parkedOnOf(delivery: Delivery): number | null {
  return delivery.state === "parked" ? delivery.parkedOn : delivery.state === "deferred" ? DEFERRED_MARK : null;
}

/** A copy that is ready is about to go, and is not worth an entry in the index by subscription. */
function listedUnder({ state, data }: Delivery): number | undefined {
  return state === "ready" && data.subscription !== undefined ? undefined : subscriptionOf(data);
}

function keyColumns(rows: Delivery[]): Column[] {
  return [
    array.int4(rows.map((row) => row.tenantId)),
    array.int4(rows.map((row) => row.queueId)),
    array.int8(rows.map((row) => row.seq)),
    array.int4(rows.map((row) => row.side)),
  ];
}

function deliveryColumns(rows: Delivery[]): Column[] {
  return [
    ...keyColumns(rows),
    array.uuid(rows.map((row) => row.messageId)),
    array.int4(rows.map((row) => STATE_CODES[row.state])),
    array.int4(rows.map((row) => row.priority)),
    array.int4(rows.map((row) => row.size)),
    array.int8(rows.map((row) => row.arrivedAt)),
    array.int8(rows.map((row) => (row.state === "ready" ? placeOf(row) : null))),
    array.text(rows.map((row) => row.group)),
    array.int8(rows.map(dueAtOf)),
    array.int4(rows.map(parkedOnOf)),
    array.int4(rows.map(listedUnder)),
    array.text(rows.map(dataOf)),
  ];
}

/** Sends the plan as one statement. */
export async function writePlan(database: Queryable, plan: Plan): Promise<Written | Stale> {
  const used = [...plan.queues.values()];
  const changed = used.filter((queue) => queue.changed);
  const revision = nextRevision(changed);
  const [inserted, updated, removed]: [Delivery[], Delivery[], Delivery[]] = [[], [], []];
  for (const { rows } of changed) {
    for (const { stored, current } of rows.values()) {
      if (current) (stored ? updated : inserted).push(current);
      else if (stored) removed.push(stored);
    }
  }

  const values: Column[] = [];
  const parts: Part[] = [];
  const add = <Row>(part: Part, rows: Row[], columns: (rows: Row[]) => Column[]): void => {
    if (rows.length === 0) return;
    parts.push(part);
    values.push(...columns(rows));
  };

  add("queues", used, (rows) => [
    array.int4(rows.map(({ state }) => state.tenantId)),
    array.int4(rows.map(({ state }) => state.id)),
    array.text(rows.map(({ stored }) => stored?.address)),
    array.int8(rows.map(({ state }) => state.revision)),
    array.int8(rows.map(({ state, arrivals }) => (arrivals === "guessedNone" ? state.arrivalsFrom : null))),
  ]);
  add("tenants", [...plan.tenants], (rows) => [
    array.int4(rows.map(([id]) => id)),
    array.int4(rows.map(([, { version }]) => version)),
    array.int8(rows.map(([, { serverStart }]) => serverStart)),
  ]);
  add("guessedNew", [...plan.snapshot.guessedNew.values()], (rows) => [
    array.int4(rows.map((row) => row.tenantId)),
    array.int4(rows.map((row) => row.queueId)),
    array.text(rows.map((row) => row.key)),
    array.int8(rows.map(() => plan.now)),
  ]);
  add("arrivals", [...plan.arrivals.values()], (rows) => [
    array.int4(rows.map(({ queue }) => queue.tenantId)),
    array.int4(rows.map(({ queue }) => queue.id)),
    array.int4(rows.map(({ queue }) => queue.revision)),
    array.int4(rows.map(({ holder }) => holder)),
    array.int8(rows.map(deepestFor)),
    array.int4(rows.map(({ puts }) => puts.length)),
    array.int4(rows.map(({ storedBytes }) => storedBytes)),
    array.text(rows.map(({ puts }) => JSON.stringify(puts))),
  ]);
  add("states", changed, (rows) => [
    array.text(rows.map(({ stored }) => stored?.address)),
    array.int8(rows.map(() => revision)),
    array.int4(rows.map(({ state }) => state.depth)),
    array.int8(rows.map(({ state }) => nextDueAt(state))),
    array.bool(rows.map(({ state }) => hasLaneWork(state))),
    array.bool(rows.map(({ state }) => hasParked(state))),
    array.int4(rows.map(({ state }) => state.holder?.process)),
    array.int8(rows.map(({ state }) => state.arrivalsFrom)),
    array.text(rows.map(({ state }) => serialise(state))),
  ]);
  const taken = changed.flatMap(({ state, arrivalsTaken }) => arrivalsTaken.map((xact) => ({ state, xact })));
  add("takenIn", taken, (rows) => [
    array.int4(rows.map(({ state }) => state.tenantId)),
    array.int4(rows.map(({ state }) => state.id)),
    array.int8(rows.map(({ xact }) => xact)),
  ]);
  add("inserted", inserted, deliveryColumns);
  add("updated", updated, deliveryColumns);
  add("removed", removed, keyColumns);
  const backlogs = changed.flatMap(({ state, backlogs }) => Array.from(backlogs, ([id, by]) => ({ state, id, by })));
  add("backlogs", backlogs, (rows) => [
    array.int4(rows.map(({ id }) => id)),
    array.int4(rows.map(({ state }) => state.tenantId)),
    array.int4(rows.map(({ state }) => state.id)),
    array.int4(rows.map(({ by }) => by.waiting)),
    array.int4(rows.map(({ by }) => by.parked)),
  ]);
  add("events", plan.events, (rows) => [
    array.int4(rows.map((row) => row.tenantId)),
    array.uuid(rows.map((row) => row.messageId)),
    array.int4(rows.map((row) => row.queueId)),
    array.int8(rows.map(() => plan.now)),
    array.bool(rows.map((row) => row.ended)),
    array.int4(rows.map((row) => row.recipient)),
    array.text(rows.map((row) => JSON.stringify(row.steps))),
  ]);
  // In one order, so that two processes that use the same keys cannot deadlock.
  const keys = [...plan.keys.keys()].sort().map((name) => plan.keys.get(name) as IdempotencyKey);
  add("keys", keys, (rows) => [
    array.int4(rows.map((row) => row.tenantId)),
    array.int4(rows.map((row) => row.queueId)),
    array.text(rows.map((row) => row.key)),
    array.uuid(rows.map((row) => row.messageId)),
    array.text(rows.map((row) => row.digest)),
    array.int8(rows.map(() => plan.now)),
    array.int8(rows.map((row) => row.expiresAt)),
    array.int4(rows.map((row) => row.queueVersion)),
    array.int8(rows.map((row) => row.seq)),
  ]);
  add("marks", [...plan.marks.values()], (rows) => [
    array.int4(rows.map((row) => row.tenantId)),
    array.text(rows.map((row) => row.stream)),
    array.int8(rows.map((row) => row.number)),
    array.text(rows.map((row) => row.batchId)),
    array.bool(rows.map((row) => row.put)),
    array.int8(rows.map(() => plan.now)),
  ]);
  add("schedules", [...plan.schedules.values()], (rows) => [
    array.int4(rows.map((row) => row.id)),
    array.int4(rows.map((row) => row.tenantId)),
    array.int8(rows.map((row) => row.revision)),
    array.int8(rows.map((row) => row.nextAt)),
    array.int8(rows.map((row) => row.dueAt)),
    array.int8(rows.map((row) => row.doneAt)),
    array.text(rows.map((row) => row.failure && JSON.stringify(row.failure))),
    array.text(rows.map((row) => JSON.stringify(row.runs))),
  ]);
  // The bodies go last, or `pg` would copy them again as its buffer grows.
  add("messages", [...plan.messages.values()], (rows) => [
    array.int4(plan.messageTenants),
    array.uuid(rows.map((row) => row.id)),
    array.uuid(rows.map((row) => row.properties.parent?.ancestors?.[0])),
    array.text(rows.map((row) => row.label)),
    array.text(rows.map((row) => row.correlationId)),
    array.text(rows.map((row) => row.group)),
    array.text(rows.map((row) => JSON.stringify(row.properties))),
    array.bytea(rows.map((row) => row.body)),
  ]);

  const scalars = asScalars(values);
  const statement = writeStatement(parts, scalars !== undefined);
  const [{ answer }] = (await rowsOf(database, statement, scalars ?? values)) as [{ answer: Written | Stale }];
  return answer.kind === "written" ? { ...answer, revision } : answer;
}

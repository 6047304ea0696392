import { array, asScalars, type Column } from "../../platform/binary-array.ts";
import { type Queryable, rowsOf } from "../../platform/database.ts";
import { type Delivery, dueAtOf } from "../messages/delivery.ts";
import { hasLaneWork, hasParked, nextDueAt, type QueueState, serialise } from "../messages/queue-state.ts";
import type { IdempotencyKey, Ledger, Page } from "./ledger.ts";
import { type Part, writeStatement } from "./write.sql.ts";

/** What had changed since the plan read it. */
export interface Stale {
  queues: number[];
  tenants: number[];
}

export function pageChanged({ stored, state, rows, keys }: Page): boolean {
  return (
    rows.size > 0 ||
    keys !== undefined ||
    stored?.dueAt !== nextDueAt(state) ||
    serialise(stored.state) !== serialise(state)
  );
}

function dataOf({ data }: Delivery): string | null {
  for (const _ in data) return JSON.stringify(data);
  return null;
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
    array.int4(rows.map((row) => row.state)),
    array.int4(rows.map((row) => row.priority)),
    array.int4(rows.map((row) => row.size)),
    array.int8(rows.map((row) => row.arrivedAt)),
    array.int8(rows.map((row) => row.place)),
    array.text(rows.map((row) => row.group)),
    array.int8(rows.map(dueAtOf)),
    array.int4(rows.map((row) => row.parkedOn)),
    array.text(rows.map(dataOf)),
  ];
}

/** Sends the plan, and gives nothing if it is committed. `changed` are the pages whose state row is to be written. */
export async function writePlan(database: Queryable, ledger: Ledger, changed: Page[]): Promise<Stale | undefined> {
  const [inserted, updated, removed]: [Delivery[], Delivery[], Delivery[]] = [[], [], []];
  const keys: (IdempotencyKey & { key: string; state: QueueState })[] = [];
  for (const page of changed) {
    for (const { stored, current } of page.rows.values()) {
      if (current) (stored ? updated : inserted).push(current);
      else if (stored) removed.push(stored);
    }
    for (const [key, used] of page.keys ?? []) keys.push({ ...used, key, state: page.state });
  }

  const guarded = [...ledger.pages.values()].map((page) => page.state);
  const values = [
    array.int4(guarded.map((state) => state.tenantId)),
    array.int4(guarded.map((state) => state.id)),
    array.int8(guarded.map((state) => state.revision)),
    array.int4([...ledger.tenantVersions.keys()]),
    array.int4([...ledger.tenantVersions.values()]),
  ];
  const parts: Part[] = [];
  const add = <Row>(part: Part, rows: Row[], columns: (rows: Row[]) => Column[]): void => {
    if (rows.length === 0) return;
    parts.push(part);
    values.push(...columns(rows));
  };

  add(
    "states",
    changed.map((page) => page.state),
    (rows) => [
      array.int4(rows.map((row) => row.tenantId)),
      array.int4(rows.map((row) => row.id)),
      array.int4(rows.map((row) => row.depth)),
      array.int8(rows.map(nextDueAt)),
      array.bool(rows.map(hasLaneWork)),
      array.bool(rows.map(hasParked)),
      array.text(rows.map(serialise)),
    ],
  );
  add("inserted", inserted, deliveryColumns);
  add("updated", updated, deliveryColumns);
  add("removed", removed, keyColumns);
  add("events", ledger.events, (rows) => [
    array.int4(rows.map((row) => row.tenantId)),
    array.uuid(rows.map((row) => row.messageId)),
    array.int4(rows.map((row) => row.queueId)),
    array.int8(rows.map(() => ledger.now)),
    array.bool(rows.map((row) => row.ended)),
    array.text(rows.map((row) => JSON.stringify(row.steps))),
  ]);
  add("keys", keys, (rows) => [
    array.int4(rows.map((row) => row.state.tenantId)),
    array.int4(rows.map((row) => row.state.id)),
    array.text(rows.map((row) => row.key)),
    array.uuid(rows.map((row) => row.messageId)),
    array.text(rows.map((row) => row.digest)),
    array.int8(rows.map((row) => row.expiresAt)),
  ]);
  // The bodies go last, or `pg` would copy them again as its buffer grows.
  add("messages", [...ledger.messages.values()], (rows) => [
    array.int4(ledger.messageTenants),
    array.uuid(rows.map((row) => row.id)),
    array.text(rows.map((row) => row.label)),
    array.text(rows.map((row) => row.correlationId)),
    array.text(rows.map((row) => row.group)),
    array.text(rows.map((row) => JSON.stringify(row.properties))),
    array.bytea(rows.map((row) => row.body)),
  ]);

  const scalars = asScalars(values);
  const [stale] = await rowsOf<Stale>(database, writeStatement(parts, scalars !== undefined), scalars ?? values);
  return stale;
}

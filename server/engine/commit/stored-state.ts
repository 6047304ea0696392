import { array } from "../../platform/binary-array.ts";
import { type Queryable, rowsOf } from "../../platform/database.ts";
import { type QueueData, type QueueState, stateFrom } from "../messages/queue-state.ts";

/** A queue's state as its row has it. It is never changed: a plan works on a copy. */
export interface StoredState {
  state: QueueState;
  dueAt: number | null;
  /**
   * Where this version of the row is, as a `ctid`. While any snapshot is held open, PostgreSQL keeps every old version
   * of the row, and a look-up by key would walk over them all.
   */
  address: string;
}

const lockClauses = { none: "", skip: "for no key update skip locked", wait: "for no key update" };
export type LockMode = keyof typeof lockClauses;

interface Row {
  tenantId: number;
  id: number;
  revision: number;
  dueAt: number | null;
  address: string;
  data: Partial<QueueData>;
}

/** `queues` maps a queue's id to its tenant. Locks are taken in id order, so that two commits cannot deadlock. */
export async function loadStates(
  database: Queryable,
  queues: Map<number, number>,
  lock: LockMode,
): Promise<StoredState[]> {
  const text = `
    select s.tenant_id as "tenantId", s.id, s.revision, s.due_at as "dueAt", s.address, s.data
    from unnest($1::int[], $2::int[]) k(tenant_id, id),
      lateral (select *, ctid::text as address from queue_state s where s.tenant_id = k.tenant_id and s.id = k.id limit 1 ${lockClauses[lock]}) s`;
  const ids = [...queues.keys()].sort((a, b) => a - b);
  const values = [array.int4(ids.map((id) => queues.get(id))), array.int4(ids)];
  const rows = await rowsOf<Row>(database, { name: `load-states-${lock}`, text }, values);
  return rows.map(({ tenantId, id, revision, dueAt, address, data }) => ({
    state: stateFrom(tenantId, id, revision, data),
    dueAt,
    address,
  }));
}

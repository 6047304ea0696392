import type { Queryable, Statement } from "../../platform/database.ts";
import { rowsOf } from "../../platform/database.ts";
import type { QueueData, QueueState } from "./queue-state.ts";
import { stateFrom } from "./queue-state.ts";

const readStatesSql: Statement = {
  // Unnamed, so that it is planned for the arguments at hand.
  name: "",
  text: `
    select id, revision, data, case when holder is not null or $2::int[] is not null then (
      select array[sum(count), sum(bytes)]::float8[] from arrival a
      where a.tenant_id = s.tenant_id and a.queue_id = s.id and a.xact >= s.arrivals_from having count(*) > 0) end as arriving
    from queue_state s where tenant_id = $1 and ($2::int[] is null or id = any($2))`,
};

interface Row {
  id: number;
  revision: number;
  data: Partial<QueueData>;
  arriving: [count: number, bytes: number] | null;
}

function stateOf(tenantId: number, { id, revision, data, arriving }: Row): QueueState {
  const state = stateFrom(tenantId, id, revision, data);
  if (!arriving) return state;
  const [count, bytes] = arriving;
  return { ...state, depth: state.depth + count, arrived: state.arrived + count, bytes: state.bytes + bytes };
}

/**
 * States for display only, since they may be out of date. Depths include arrival rows. Without `ids`, reads them all.
 */
export async function readStates(
  database: Queryable,
  tenantId: number,
  ids?: number[],
): Promise<Map<number, QueueState>> {
  const rows = await rowsOf<Row>(database, readStatesSql, [tenantId, ids]);
  return new Map(rows.map((row) => [row.id, stateOf(tenantId, row)]));
}

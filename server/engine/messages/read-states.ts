import { type Queryable, rowsOf, type Statement } from "../../platform/database.ts";
import { type QueueData, type QueueState, stateFrom } from "./queue-state.ts";

const readStatesSql: Statement = {
  // Unnamed, so that it is planned for the arguments at hand.
  name: "",
  text: "select id, revision, data from queue_state where tenant_id = $1 and ($2::int[] is null or id = any($2))",
};

/** For showing, not for deciding. Without `ids`, all of the tenant's. */
export async function readStates(
  database: Queryable,
  tenantId: number,
  ids?: number[],
): Promise<Map<number, QueueState>> {
  const rows = await rowsOf<{ id: number; revision: number; data: Partial<QueueData> }>(database, readStatesSql, [
    tenantId,
    ids,
  ]);
  return new Map(rows.map(({ id, revision, data }) => [id, stateFrom(tenantId, id, revision, data)]));
}

import type { Engine } from "../../engine/engine.ts";
import { hexOf } from "../../engine/messages/message.ts";
import { readByIndex } from "../search/read-by-index.ts";

/** SQL for the least message id of a moment. An id begins with the time at which it was made. */
function firstIdAt(milliseconds: string): string {
  return `rpad(lpad(to_hex(floor(${milliseconds})::int8), 12, '0'), 32, '0')::uuid`;
}

/**
 * The copies of these messages that were held for `signalbox listen`. A copy names its parent, but no index goes that
 * way, so they are looked for among the messages that were made during each attempt that went to a queue.
 */
export async function heldCallsOf({ pool }: Engine, tenantId: number, ids: string[]): Promise<string[]> {
  const rows = await readByIndex<{ id: string }>(
    pool,
    `select ${hexOf("held.id")} as id from unnest($2::uuid[]) k(id),
       lateral (select data from event where tenant_id = $1 and message_id = k.id and strpos(data::text, '"queue:') > 0 offset 0) e,
       lateral (select (step->>'at')::float8 as at, (step->>'ms')::float8 as ms from json_array_elements(e.data) step
         where step->>'type' = 'attempt' and step->>'url' like 'queue:%' offset 0) attempt,
       lateral (select id from message where tenant_id = $1
         and id >= ${firstIdAt("attempt.at")} and id < ${firstIdAt("attempt.at + attempt.ms + 1")}
         and properties->'parent'->>'id' = ${hexOf("k.id")} and properties->'parent'->>'relation' = 'forward' offset 0) held`,
    [tenantId, ids],
  );
  return rows.map(({ id }) => id);
}

import type { Definition } from "../../catalog/kinds.ts";
import type { Caller } from "../../engine/caller.ts";
import type { Holding } from "./discard-messages.ts";

/** Its dead letters have its id too, but are on another queue, and stay. */
const BACKLOGS = `
  select b.subscription_id as id, b.waiting as depth,
    (select coalesce(max(seq), 0) from (
       select seq, queue_id from delivery d where d.tenant_id = b.tenant_id and d.subscription_id = b.subscription_id offset 0
     ) own where own.queue_id = b.queue_id) as "lastSeq"
  from backlog b where b.tenant_id = $1::int and b.subscription_id = any($2::int[]) and b.waiting > 0`;

/** What deleting the subscriptions would discard. */
export async function backlogsOf(
  { services, catalog }: Caller,
  ids: number[],
): Promise<Holding<Definition<"subscription">>[]> {
  if (ids.length === 0) return [];
  const { rows } = await services.pool.query<{ id: number; depth: number; lastSeq: number }>(BACKLOGS, [
    catalog.tenantId,
    ids,
  ]);
  return rows.flatMap(({ id, ...counts }) => {
    const queue = catalog.byId("subscription", id);
    return queue ? { queue, ...counts } : [];
  });
}

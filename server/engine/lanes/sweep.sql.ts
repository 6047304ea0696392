import type { Statement } from "../../platform/database.ts";

/** Scans the table, because an index on these columns would cost every commit more than a scan costs once a second. */
export const findWork: Statement = {
  name: "sweep",
  text: `
    with found as (
      select *, id in (select queue_id from arrival) as arriving from queue_state
    )
    select tenant_id as "tenantId", id, revision, coalesce(due_at <= $1, false) or arriving as due,
      lane_work as "laneWork", data->'holder' as holder, case when parked then data->'parked' end as parked,
      parked and data->'parkedCopies' is not null as "hasParkedCopies",
      now() - pg_postmaster_start_time() > interval '3 seconds' as "presenceKnown"
    from found where due_at <= $1 or lane_work or parked or arriving`,
};

import type { Statement } from "../../platform/database.ts";

/** $2 are the endpoints. A tally of an earlier endpoint with the same name does not count. */
export const readTallies: Statement = {
  name: "read-tallies",
  text: `
    select s.endpoint_id as id, s.delivered, s.failed, s.last_delivered_at as "lastDeliveredAt",
      s.attempts->0 as "lastAttempt", s.failures->0 as "lastFailure"
    from endpoint_state s join definition d on d.id = s.endpoint_id and d.created_version = s.created_version
    where s.tenant_id = $1 and s.endpoint_id = any($2)`,
};

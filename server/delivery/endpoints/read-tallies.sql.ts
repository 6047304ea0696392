import type { Statement } from "../../platform/database.ts";
import { KEPT_ATTEMPTS } from "../webhooks/save-attempts.sql.ts";

/** $2 are the endpoints. A tally of an earlier endpoint with the same name does not count. */
export const readTallies: Statement = {
  name: "read-tallies",
  text: `
    select s.endpoint_id as id, s.delivered, s.failed, s.last_delivered_at as "lastDeliveredAt",
      s.attempts->0 as "lastAttempt", s.failures->0 as "lastFailure", run.length as "failedInARow",
      case when run.length = ${KEPT_ATTEMPTS} and s.last_delivered_at is not null then s.last_delivered_at
        when run.length > 0 then (s.attempts->(run.length - 1)->>'at')::float8 end as "failingSince"
    from endpoint_state s join definition d on d.id = s.endpoint_id and d.created_version = s.created_version,
      lateral (
        select coalesce(min(place) - 1, jsonb_array_length(s.attempts))::int as length
        from jsonb_array_elements(s.attempts) with ordinality as a(attempt, place) where attempt->'delivered' = 'true') run
    where s.tenant_id = $1 and s.endpoint_id = any($2)`,
};

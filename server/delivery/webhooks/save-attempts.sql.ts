import type { Statement } from "../../platform/database.ts";

export const KEPT_ATTEMPTS = 50;

const SAME_ENDPOINT = "s.created_version = excluded.created_version";

function newest(column: string): string {
  return `(
    select coalesce(jsonb_agg(attempt order by attempt->'at' desc, place), '[]') from (
      select * from jsonb_array_elements(excluded.${column} || case when ${SAME_ENDPOINT} then s.${column} else '[]' end)
        with ordinality as listed(attempt, place)
      order by attempt->'at' desc, place limit ${KEPT_ATTEMPTS}
    ) kept)`;
}

/** Adds each endpoint's tally in $1 to its row. Rows are locked in id order, since processes save side by side. */
export const saveAttempts: Statement = {
  name: "save-attempts",
  text: `
    insert into endpoint_state as s
      (endpoint_id, tenant_id, created_version, delivered, failed, last_delivered_at, failing_since, attempts, failures)
    select d.id, d.tenant_id, d.created_version, t.delivered, t.failed, t."lastDeliveredAt", t."failingSince",
      t.attempts, t.failures
    from jsonb_to_recordset($1::jsonb)
      as t(id int, "createdVersion" int, delivered int, failed int, "lastDeliveredAt" float8, "failingSince" float8,
        attempts jsonb, failures jsonb)
    join definition d on d.id = t.id and d.created_version = t."createdVersion"
    order by d.id
    on conflict (endpoint_id) do update set
      created_version = excluded.created_version,
      delivered = excluded.delivered + case when ${SAME_ENDPOINT} then s.delivered else 0 end,
      failed = excluded.failed + case when ${SAME_ENDPOINT} then s.failed else 0 end,
      last_delivered_at = greatest(excluded.last_delivered_at, case when ${SAME_ENDPOINT} then s.last_delivered_at end),
      failing_since = least(s.failing_since, excluded.failing_since),
      attempts = ${newest("attempts")},
      failures = ${newest("failures")}
    returning tenant_id as "tenantId", endpoint_id as id, failing_since as "failingSince"`,
};

/**
 * Clears `failing_since` for the subscriptions $1, which have had a success. Only rows that have it set are written.
 */
export const endFailing: Statement = {
  name: "end-failing",
  text: `
    update endpoint_state set failing_since = null where endpoint_id in (
      select endpoint_id from endpoint_state join unnest($1::int[]) k(endpoint_id) using (endpoint_id)
      where failing_since is not null order by endpoint_id for update of endpoint_state)`,
};

import type { Statement } from "../../platform/database.ts";
import { KEPT_SECONDS_BY_STEP, WHOLE_TENANT } from "./steps.ts";

const GAUGE = `g.counters, g.depth as "depthBefore", g.oldest_at as "oldestBefore", g.passed_seq as "passedSeq"`;

/**
 * The queues and endpoints that changed since they were last sampled. An idle one costs a comparison. Another object's
 * settings can end or begin a queue's work, so after a change of settings those that hold messages count as changed.
 * Subscriptions share the endpoints' table and are not sampled, so its rows are reached through the endpoints.
 */
export const findChanged: Statement = {
  // Unnamed, so that it is planned for the tables as they have grown.
  name: "",
  text: `
    select s.tenant_id as "tenantId", t.settings_version as version, s.id, s.revision, s.data, ${GAUGE}
    from queue_state s join tenant t on t.id = s.tenant_id
      left join gauge g on g.tenant_id = s.tenant_id and g.subject_id = s.id
      left join gauge whole on whole.tenant_id = s.tenant_id and whole.subject_id = ${WHOLE_TENANT}
    where s.revision <> coalesce(g.revision, 0) or (g.depth > 0 and whole.revision <> t.settings_version)
    union all
    select s.tenant_id, t.settings_version, s.endpoint_id, s.delivered + s.failed,
      json_build_object('consumed', s.delivered, 'failedAttempts', s.failed), ${GAUGE}
    from tenant t cross join lateral (
        select s.* from definition d, lateral (
          select tenant_id, endpoint_id, delivered, failed from endpoint_state where endpoint_id = d.id limit 1) s
        where d.tenant_id = t.id and d.kind = 'endpoint' offset 0) s
      left join gauge g on g.tenant_id = s.tenant_id and g.subject_id = s.endpoint_id
    where s.delivered + s.failed <> coalesce(g.revision, 0)`,
};

/** Each of these tenants' gauge as it stands, and what its working queues' gauges now add up to. */
export const sumTenants: Statement = {
  name: "sum-tenants",
  text: `
    select t.id as "tenantId", ${GAUGE}, sums.*
    from unnest($1::int[]) t(id) left join gauge g on g.tenant_id = t.id and g.subject_id = ${WHOLE_TENANT},
      lateral (select coalesce(sum(depth), 0)::int8 as depth, min(oldest_at) as "oldestAt"
        from gauge where tenant_id = t.id and working) sums`,
};

/** $1 are the readings, $2 the time, and $3 the start of the ten seconds that they count for. */
export const saveReadings: Statement = {
  name: "save-readings",
  text: `
    with reading as (
      select * from json_to_recordset($1) r("tenantId" int, id int, revision int8, working bool, depth int8,
        "oldestAt" int8, "passedSeq" int8, counters json, trouble text, moved bool, "depthBefore" int8,
        "oldestBefore" int8,
        arrived int8, consumed int8, "consumedMs" float8, "failedAttempts" int8, "deadLettered" int8)
    ), gauges as (
      insert into gauge as g (tenant_id, subject_id, revision, sampled_at, working, depth, oldest_at, passed_seq,
        counters, trouble, trouble_since)
      select "tenantId", id, revision, $2, working, depth, "oldestAt", "passedSeq", counters, trouble,
        case when trouble is not null then $2::int8 end
      from reading
      on conflict (tenant_id, subject_id) do update set revision = excluded.revision, sampled_at = $2,
        working = excluded.working, depth = excluded.depth, oldest_at = excluded.oldest_at,
        passed_seq = excluded.passed_seq, counters = excluded.counters, trouble = excluded.trouble,
        trouble_since = case when g.trouble = excluded.trouble then g.trouble_since else excluded.trouble_since end)
    insert into sample as s (tenant_id, subject_id, step_seconds, at, arrived, consumed, consumed_ms, failed_attempts,
      dead_lettered, depth_before, oldest_before)
    select "tenantId", id, step, $3::int8 / (step * 1000) * (step * 1000), arrived, consumed, "consumedMs",
      "failedAttempts", "deadLettered", "depthBefore", "oldestBefore"
    from reading, unnest(array[${Object.keys(KEPT_SECONDS_BY_STEP)}]) step where moved
    on conflict (tenant_id, subject_id, step_seconds, at) do update set arrived = s.arrived + excluded.arrived,
      consumed = s.consumed + excluded.consumed, consumed_ms = s.consumed_ms + excluded.consumed_ms,
      failed_attempts = s.failed_attempts + excluded.failed_attempts,
      dead_lettered = s.dead_lettered + excluded.dead_lettered`,
};

const keptSeconds = Object.entries(KEPT_SECONDS_BY_STEP).map(([step, seconds]) => `when ${step} then ${seconds}`);

export const forgetSamples: Statement = {
  name: "forget-samples",
  text: `delete from sample where at < $1::int8 - 1000::int8 * case step_seconds ${keptSeconds.join(" ")} end`,
};

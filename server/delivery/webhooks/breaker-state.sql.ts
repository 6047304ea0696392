import type { Statement } from "../../platform/database.ts";

const OPEN_BREAKERS = `
  select endpoint_id as "endpointId", breaker_key as key, breaker_cause as cause, opened_at as "openedAt",
    probe_at as "probeAt", failed_probes as "failedProbes"
  from endpoint_state where breaker_key is not null`;

export const readAllBreakers: Statement = { name: "read-all-breakers", text: OPEN_BREAKERS };
export const readBreakers: Statement = { name: "read-breakers", text: `${OPEN_BREAKERS} and endpoint_id = any($1)` };

/** In each of these, $1 is the endpoint and $2 the breaker's key. A breaker that is open already stays as it is. */
export const openBreaker: Statement = {
  name: "open-breaker",
  text: `
    insert into endpoint_state as s (endpoint_id, breaker_key, tenant_id, breaker_cause, opened_at, probe_at)
    values ($1, $2, $3, $4, $5, $6)
    on conflict (endpoint_id) do update
      set breaker_key = $2, breaker_cause = $4, opened_at = $5, probe_at = $6, failed_probes = 0
      where s.breaker_key is distinct from $2
    returning 1`,
};

export const putOffProbe: Statement = {
  name: "put-off-probe",
  text: `
    update endpoint_state set probe_at = $3, breaker_cause = $4
    where endpoint_id = $1 and breaker_key = $2 and probe_at < $3 returning 1`,
};

/** Moving the next probe to $4 keeps other processes from probing now, and lets them probe then if this one dies. */
export const claimProbe: Statement = {
  name: "claim-probe",
  text: "update endpoint_state set probe_at = $4 where endpoint_id = $1 and breaker_key = $2 and probe_at <= $3 returning 1",
};

export const failProbe: Statement = {
  name: "fail-probe",
  text: `
    update endpoint_state set probe_at = $3, breaker_cause = $4, failed_probes = failed_probes + 1
    where endpoint_id = $1 and breaker_key = $2 returning 1`,
};

export const closeBreaker: Statement = {
  name: "close-breaker",
  text: "update endpoint_state set breaker_key = null where endpoint_id = $1 and breaker_key = $2 returning 1",
};

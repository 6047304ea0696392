import type pg from "pg";
import type { Catalog } from "../../catalog/catalog.ts";
import type { Definition } from "../../catalog/kinds.ts";
import { storedKindOf } from "../../catalog/shown-kind.ts";
import type { Engine } from "../../engine/engine.ts";
import type { RefusalHost } from "../../history/refusals/recorder.ts";
import { patternCovers } from "../../identity/tenants/grants.ts";
import { Scope } from "../../identity/tenants/scope.ts";
import type { Run } from "../../platform/periodic.ts";
import { randomId } from "../../platform/secrets.ts";
import { catalogIfAny } from "../status/catalog-if-any.ts";
import { findingsOfObject } from "../status/concern.ts";
import { live } from "../status/find-suspects.ts";
import { fingerprintOf } from "../status/firing-alerts.ts";
import type { Assessed } from "../status/read-statuses.ts";
import { type AlertEvent, alertEvent } from "./alert-event.ts";
import { ALERT_TYPES, look } from "./conditions.ts";
import { type Incident, type Outlook, reviewIncidents } from "./review-incidents.ts";

type Alert = Definition<"alert">;

/** An alert's incidents after this look, and which of them have fired or recovered. */
function review(
  catalog: Catalog,
  { settings }: Alert,
  before: Incident[],
  seen: Assessed[],
  now: number,
): ReturnType<typeof reviewIncidents> {
  const { fires, recoversOn } = ALERT_TYPES[settings.type];
  const watched = seen.filter(({ object }) => patternCovers(settings.match, object));
  const holding = watched.flatMap(({ object, conditions }) =>
    findingsOfObject(object, conditions.filter((condition) => fires(condition, settings, now)).slice(0, 1)),
  );
  const conditionsOf = new Map(watched.map(({ object, conditions }) => [object.id, conditions]));
  const outlookOf = (incident: Incident): Outlook => {
    if (!patternCovers(settings.match, incident.concern)) return "unwatched";
    if (!recoversOn) return "recovered";
    if (subjectsOf(catalog, [incident]).length === 0) return "unwatched";
    const works = conditionsOf.get(incident.subjectId)?.some(({ state }) => recoversOn.includes(state));
    return works ? "recovered" : "unproven";
  };
  return reviewIncidents(before, holding, outlookOf, settings.forSeconds, now);
}

function subjectsOf(catalog: Catalog, incidents: Incident[]): Definition[] {
  return incidents.flatMap(({ subjectId, concern: { kind } }) =>
    kind === "tenant" ? [] : live(catalog, storedKindOf(kind), [subjectId]),
  );
}

async function queueNotifications(client: pg.PoolClient, alert: Alert, event: AlertEvent, now: number): Promise<void> {
  const { endpoint, emails } = alert.settings;
  const routes = [
    ...(endpoint ? [["webhook", endpoint]] : []),
    ...[...new Set(emails)].map((address) => ["mail", address]),
  ];
  for (const [via, recipient] of routes) {
    await client.query(
      `insert into alert_notification (tenant_id, alert_id, via, recipient, key, event, at, due_at)
       values ($1, $2, $3, $4, $5, $6, $7, $7)`,
      [alert.tenantId, alert.id, via, recipient, randomId("alert"), event, now],
    );
  }
}

async function watchTenant(engine: Engine & RefusalHost, client: pg.PoolClient, catalog: Catalog): Promise<void> {
  const { tenantId } = catalog;
  const alerts = catalog.all("alert").filter(({ settings }) => settings.enabled);
  const { rows: stored } = await client.query<Incident & { alertId: number; fingerprint: string }>({
    name: "incidents",
    text: `
      select alert_id as "alertId", stamp as fingerprint, subject_id as "subjectId", seen_at as "seenAt", fired_at as "firedAt", concern
      from alert_incident where tenant_id = $1`,
    values: [tenantId],
  });
  const viewer = { services: engine, catalog, scope: Scope.ofSystem(tenantId, "alerts") };
  const storedOf = Map.groupBy(stored, ({ alertId }) => alertId);
  for (const [type, ofType] of Map.groupBy(alerts, ({ settings }) => settings.type)) {
    const incidentsOf = (alert: Alert): Incident[] =>
      storedOf.get(alert.id)?.filter(({ fingerprint }) => fingerprint === fingerprintOf(alert)) ?? [];
    const seen = await look(viewer, type, ofType, subjectsOf(catalog, ofType.flatMap(incidentsOf)));
    const now = engine.clock.now();
    for (const alert of ofType) {
      const before = incidentsOf(alert);
      const { incidents, fired, recovered, changed } = review(catalog, alert, before, seen, now);
      if (before.length > 0 || changed) storedOf.delete(alert.id);
      if (!changed) continue;
      await client.query("delete from alert_incident where tenant_id = $1 and alert_id = $2", [tenantId, alert.id]);
      await client.query(
        `insert into alert_incident (tenant_id, alert_id, stamp, subject_id, seen_at, fired_at, concern)
         select $1, $2, $3, * from json_to_recordset($4) i("subjectId" int, "seenAt" float8, "firedAt" float8, concern jsonb)`,
        [tenantId, alert.id, fingerprintOf(alert), JSON.stringify(incidents)],
      );
      const context = { tenant: catalog.tenant.name, publicUrl: engine.config.publicUrl, now };
      for (const [change, concerns] of [
        ["alert.recovered", recovered],
        ["alert.firing", fired],
      ] as const) {
        if (concerns.length === 0) continue;
        await queueNotifications(client, alert, alertEvent(change, alert, concerns, context), now);
      }
    }
  }
  // What is left belongs to alerts that were deleted, disabled or given another type. They end without a word.
  if (storedOf.size > 0) {
    await client.query("delete from alert_incident where tenant_id = $1 and alert_id = any($2)", [
      tenantId,
      [...storedOf.keys()],
    ]);
  }
}

/**
 * Fires and ends incidents. An incident commits with its notifications, and only while this worker has the run, so
 * neither a second worker nor a kill can repeat or lose one.
 */
export async function watchAlerts(engine: Engine & RefusalHost, run: Run): Promise<void> {
  const { rows } = await engine.pool.query<{ id: number }>({
    name: "tenants-with-alerts",
    text: `
      select id from tenant t where not suspended and (
        exists (select from definition where tenant_id = t.id and kind = 'alert' and not deleted offset 0)
        or exists (select from alert_incident where tenant_id = t.id))`,
  });
  for (const { id } of rows) {
    if (engine.stopping.aborted) return;
    await run
      .transaction(async (client) => {
        const catalog = await catalogIfAny(engine, id);
        if (catalog) await watchTenant(engine, client, catalog);
      })
      .catch((error: unknown) => engine.log.warn({ err: error, tenant: id }, "watching a tenant's alerts failed"));
  }
}

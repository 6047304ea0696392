import type pg from "pg";
import type { Catalog } from "../../catalog/catalog.ts";
import type { Definition } from "../../catalog/kinds.ts";
import type { AlertSettings } from "../../catalog/settings/alert.ts";
import type { Engine } from "../../engine/engine.ts";
import { patternCovers } from "../../identity/tenants/grants.ts";
import type { Run } from "../../platform/periodic.ts";
import { randomId } from "../../platform/secrets.ts";
import { catalogIfAny } from "../status/catalog-if-any.ts";
import type { Finding } from "../status/concern.ts";
import { absentMonitors, deadLetters, downEndpoints, oldMessages, troubledChannels } from "../status/find-concerns.ts";
import { fingerprintOf } from "../status/firing-alerts.ts";
import { type AlertEvent, alertEvent } from "./alert-event.ts";
import { type Incident, reviewIncidents } from "./review-incidents.ts";

type Alert = Definition<"alert">;

/** One look for each type, however many alerts have it. */
function look(engine: Engine, catalog: Catalog, type: AlertSettings["type"], alerts: Alert[]): Promise<Finding[]> {
  switch (type) {
    case "oldestAge":
      return oldMessages(engine, catalog, {
        ageSeconds: Math.min(...alerts.map(({ settings }) => settings.ageSeconds)),
      });
    case "deadLetters":
      return deadLetters(engine, catalog);
    case "breakerOpen":
      return downEndpoints(engine, catalog);
    case "channelStopped":
      return troubledChannels(engine, catalog);
    case "monitorAbsent":
      return absentMonitors(engine, catalog);
  }
}

function holds({ type, match, ageSeconds, count }: AlertSettings, found: Finding, now: number): boolean {
  if (found.type !== type || !patternCovers(match, found)) return false;
  if (type === "oldestAge") return now - Date.parse(found.since ?? "") >= ageSeconds * 1000;
  return type !== "deadLetters" || (found.messages ?? 0) >= count;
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

async function watchTenant(engine: Engine, client: pg.PoolClient, catalog: Catalog): Promise<void> {
  const { tenantId } = catalog;
  const alerts = catalog.all("alert").filter(({ settings }) => settings.enabled);
  const { rows: stored } = await client.query<Incident & { alertId: number; fingerprint: string }>({
    name: "incidents",
    text: `
      select alert_id as "alertId", stamp as fingerprint, subject_id as "subjectId", seen_at as "seenAt", fired_at as "firedAt", concern
      from alert_incident where tenant_id = $1`,
    values: [tenantId],
  });
  const storedOf = Map.groupBy(stored, ({ alertId }) => alertId);
  for (const [type, ofType] of Map.groupBy(alerts, ({ settings }) => settings.type)) {
    const found = await look(engine, catalog, type, ofType);
    const now = engine.clock.now();
    for (const alert of ofType) {
      const before = storedOf.get(alert.id)?.filter(({ fingerprint }) => fingerprint === fingerprintOf(alert)) ?? [];
      const holding = found.filter((it) => holds(alert.settings, it, now));
      const { incidents, fired, recovered, changed } = reviewIncidents(before, holding, alert.settings.forSeconds, now);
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
export async function watchAlerts(engine: Engine, run: Run): Promise<void> {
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

import { z } from "zod";
import type { Catalog } from "../../catalog/catalog.ts";
import type { Definition } from "../../catalog/kinds.ts";
import { isoTime, Time } from "../../platform/clock.ts";
import type { Platform } from "../../platform/platform.ts";
import { Concern } from "./concern.ts";

export const FiringAlert = z.object({
  name: z.string(),
  firedAt: Time,
  count: z.int().describe("How many objects it fires for."),
  subjects: z.array(Concern).describe("The first ten of them, as they were when it fired."),
});
export type FiringAlert = z.infer<typeof FiringAlert>;

/**
 * Stored with each incident. If the alert is deleted and made again, or given another type, its earlier incidents no
 * longer count.
 */
export function fingerprintOf({ createdVersion, settings }: Definition<"alert">): string {
  return `${settings.type} ${createdVersion}`;
}

export async function firingAlerts({ pool }: Platform, catalog: Catalog): Promise<FiringAlert[]> {
  if (catalog.all("alert").length === 0) return [];
  const { rows } = await pool.query<{
    id: number;
    fingerprint: string;
    firedAt: number;
    count: number;
    subjects: Concern[];
  }>({
    name: "firing-alerts",
    text: `
      select alert_id as id, stamp as fingerprint, min(fired_at) as "firedAt", count(*) as count,
        to_json((array_agg(concern order by fired_at, subject_id))[1:10]) as subjects
      from alert_incident where tenant_id = $1 and fired_at is not null group by 1, 2 order by 3`,
    values: [catalog.tenantId],
  });
  return rows.flatMap(({ id, fingerprint, firedAt, count, subjects }) => {
    const alert = catalog.byId("alert", id);
    if (!alert || alert.deleted || !alert.settings.enabled || fingerprintOf(alert) !== fingerprint) return [];
    return { name: alert.name, firedAt: isoTime(firedAt), count, subjects };
  });
}

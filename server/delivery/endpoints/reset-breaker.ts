import type { SettingsHost } from "../../catalog/change-settings.ts";
import type { Ref } from "../../catalog/kinds.ts";
import { recordAudit } from "../../identity/tenants/audit.ts";
import type { Scope } from "../../identity/tenants/scope.ts";
import { rowsOf } from "../../platform/database.ts";
import { closeBreaker } from "../webhooks/breaker-state.sql.ts";
import { breakerKey } from "../webhooks/breakers.ts";

/** Resumes deliveries without waiting for the next probe. */
export async function resetBreaker(host: SettingsHost, scope: Scope, ref: Ref): Promise<{ wasOpen: boolean }> {
  scope.require("manage");
  const endpoint = (await host.catalogs.fresh(scope.tenantId)).get("endpoint", ref);
  const closed = await rowsOf(host.pool, closeBreaker, [endpoint.id, breakerKey(endpoint)]);
  if (closed.length === 0) return { wasOpen: false };
  host.notices.publish("endpoint", [endpoint.id]);
  await recordAudit(host.prisma, scope, host.clock.now(), { action: "endpoint.breakerReset", subject: ref.name });
  return { wasOpen: true };
}

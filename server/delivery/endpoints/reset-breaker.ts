import type { SettingsHost } from "../../catalog/change-settings.ts";
import type { Definition, Ref } from "../../catalog/kinds.ts";
import { recordAudit } from "../../identity/tenants/audit.ts";
import type { Scope } from "../../identity/tenants/scope.ts";
import { rowsOf } from "../../platform/database.ts";
import type { Platform } from "../../platform/platform.ts";
import { closeBreaker } from "../webhooks/breaker-state.sql.ts";
import { breakerKey } from "../webhooks/breakers.ts";

/** Gives whether it was open. */
export async function closeOpenBreaker(
  { pool, notices }: Platform,
  endpoint: Definition<"endpoint">,
): Promise<boolean> {
  const closed = await rowsOf(pool, closeBreaker, [endpoint.id, breakerKey(endpoint)]);
  if (closed.length > 0) notices.publish("endpoint", [endpoint.id]);
  return closed.length > 0;
}

/** Resumes deliveries without waiting for the next probe. */
export async function resetBreaker(host: SettingsHost, scope: Scope, ref: Ref): Promise<{ wasOpen: boolean }> {
  scope.require("manage");
  const endpoint = (await host.catalogs.fresh(scope.tenantId)).get("endpoint", ref);
  if (!(await closeOpenBreaker(host, endpoint))) return { wasOpen: false };
  await recordAudit(host.prisma, scope, host.clock.now(), { action: "endpoint.breakerReset", subject: ref.name });
  return { wasOpen: true };
}

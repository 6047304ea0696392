import { z } from "zod";
import { findTenant } from "../identity/operator/find-tenant.ts";
import { advanceSettingsVersion } from "../identity/tenants/advance-settings-version.ts";
import { recordAudit } from "../identity/tenants/audit.ts";
import { Quotas } from "../identity/tenants/quotas.ts";
import { Scope } from "../identity/tenants/scope.ts";
import type { Platform } from "../platform/platform.ts";
import { Name } from "./names.ts";

export const TenantChange = z.strictObject({
  name: Name,
  suspended: z.boolean().optional(),
  quotas: z.partialRecord(Quotas.keyof(), z.int().min(1).nullable()).optional().describe("Null restores the default."),
});

/** The tenant's own audit log says what was changed, and by which operator. */
export async function changeTenant(
  platform: Platform,
  by: string,
  change: z.infer<typeof TenantChange>,
): Promise<void> {
  const { id } = await findTenant(platform, change.name);
  await platform.prisma.$transaction(async (transaction) => {
    await advanceSettingsVersion(transaction, id);
    const where = { id, deleting: false };
    const before = await transaction.tenant.findUniqueOrThrow({ where, select: { suspended: true, quotas: true } });
    const quotas = Object.entries({ ...(before.quotas as object), ...change.quotas }).filter(([, most]) => most);
    const after = { suspended: change.suspended ?? before.suspended, quotas: Object.fromEntries(quotas) };
    await transaction.tenant.update({ where, data: after });
    const verb = after.suspended === before.suspended ? "updated" : after.suspended ? "suspended" : "resumed";
    const record = { action: `tenant.${verb}`, subject: change.name, before, after };
    await recordAudit(transaction, Scope.ofSystem(id, `operator ${by}`), platform.clock.now(), record);
  });
  platform.notices.publish("settings", [id]);
}

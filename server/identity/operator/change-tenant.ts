import { z } from "zod";
import { Name } from "../../catalog/names.ts";
import type { Platform } from "../../platform/platform.ts";
import { advanceSettingsVersion } from "../tenants/advance-settings-version.ts";
import { recordAudit } from "../tenants/audit.ts";
import { Quotas } from "../tenants/quotas.ts";
import { Scope } from "../tenants/scope.ts";
import { findTenant } from "./find-tenant.ts";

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

import { z } from "zod";
import { findTenant } from "../identity/operator/find-tenant.ts";
import { advanceSettingsVersion } from "../identity/tenants/advance-settings-version.ts";
import { recordAudit } from "../identity/tenants/audit.ts";
import { Quotas } from "../identity/tenants/quotas.ts";
import { Scope } from "../identity/tenants/scope.ts";
import { Refusal } from "../platform/errors.ts";
import { NetworkText } from "../platform/outbound/address-guard.ts";
import type { Platform } from "../platform/platform.ts";
import { Name } from "./names.ts";

export const TenantChange = z.strictObject({
  name: Name,
  suspended: z.boolean().optional(),
  quotas: z.partialRecord(Quotas.keyof(), z.int().min(1).nullable()).optional().describe("Null restores the default."),
  seen: z.partialRecord(Quotas.keyof(), z.int().optional()).optional().describe("The quotas as the caller saw them."),
  // Networks are added and removed, and not given as a whole list, so that two operators cannot undo each other's
  // change.
  allowNetworks: z.array(NetworkText).max(100).optional(),
  removeNetworks: z.array(z.string()).optional(),
});

/** Only the quotas that are being changed count, since the others are left as they are. */
function refuseUnseen(stored: unknown, { quotas = {}, seen = {} }: z.infer<typeof TenantChange>): void {
  const current = Quotas.parse(stored);
  for (const quota of Quotas.keyof().options) {
    if (quotas[quota] === undefined || (seen[quota] ?? current[quota]) === current[quota]) continue;
    const message = `The quota "${quota}" has been changed to ${current[quota]} since you read it. Nothing was done.`;
    throw new Refusal("precondition_failed", message, { field: `quotas.${quota}` });
  }
}

function changedNetworks(
  stored: string[],
  { allowNetworks = [], removeNetworks = [] }: z.infer<typeof TenantChange>,
): string[] {
  const unknown = removeNetworks.find((network) => !stored.includes(network));
  if (unknown) throw new Refusal("not_found", `${unknown} is not among the tenant's networks. Nothing was done.`);
  return [...new Set([...stored, ...allowNetworks])].filter((network) => !removeNetworks.includes(network));
}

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
    const before = await transaction.tenant.findUniqueOrThrow({
      where,
      select: { suspended: true, quotas: true, networks: true },
    });
    refuseUnseen(before.quotas, change);
    const quotas = Object.entries({ ...(before.quotas as object), ...change.quotas }).filter(([, most]) => most);
    const after = {
      suspended: change.suspended ?? before.suspended,
      quotas: Object.fromEntries(quotas),
      networks: changedNetworks(before.networks, change),
    };
    await transaction.tenant.update({ where, data: after });
    const verb = after.suspended === before.suspended ? "updated" : after.suspended ? "suspended" : "resumed";
    const record = { action: `tenant.${verb}`, subject: change.name, before, after };
    await recordAudit(transaction, Scope.ofSystem(id, `operator ${by}`), platform.clock.now(), record);
  });
  platform.notices.publish("settings", [id]);
}

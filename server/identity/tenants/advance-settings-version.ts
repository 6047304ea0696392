import type { Prisma } from "../../platform/generated/client.ts";

/** Makes every process reload the tenant before its next commit. It locks the tenant, so changes take turns. */
export async function advanceSettingsVersion(
  transaction: Prisma.TransactionClient,
  tenantId: number,
  by = 1,
): Promise<number> {
  const { settingsVersion } = await transaction.tenant.update({
    where: { id: tenantId },
    data: { settingsVersion: { increment: by } },
    select: { settingsVersion: true },
  });
  return settingsVersion;
}

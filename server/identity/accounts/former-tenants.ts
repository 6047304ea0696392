import { z } from "zod";
import { Time } from "../../platform/clock.ts";
import type { Prisma } from "../../platform/generated/client.ts";
import type { Platform } from "../../platform/platform.ts";

/** Long enough for somebody to come back from a holiday and learn why a tenant has gone. */
export const FORMER_TENANT_MS = 30 * 24 * 3600 * 1000;

export const FormerTenant = z.object({ name: z.string(), cause: z.enum(["removed", "left", "deleted"]), at: Time });
type FormerTenant = z.infer<typeof FormerTenant>;

/** Notes in these people's accounts why they are no longer in the tenant. It goes by name, to outlive the tenant. */
export async function recordFormerTenant(
  { clock }: Platform,
  database: Prisma.TransactionClient,
  userIds: string[],
  { name, cause }: Omit<FormerTenant, "at">,
): Promise<void> {
  const at = new Date(clock.now());
  await database.formerTenant.createMany({ data: userIds.map((userId) => ({ userId, name, cause, at })) });
}

/** The tenants that the person was lately in and has not joined again, the last to go first. */
export async function formerTenantsOf(
  { prisma }: Platform,
  userId: string,
  current: string[],
): Promise<FormerTenant[]> {
  const found = await prisma.formerTenant.findMany({
    where: { userId, name: { notIn: current } },
    orderBy: { id: "desc" },
    distinct: "name",
  });
  return found.map(({ at, ...former }) => FormerTenant.parse({ ...former, at: at.toISOString() }));
}

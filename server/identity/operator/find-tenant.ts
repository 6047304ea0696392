import { Refusal } from "../../platform/errors.ts";
import type { Tenant } from "../../platform/generated/client.ts";
import type { Platform } from "../../platform/platform.ts";

export async function findTenant({ prisma }: Platform, name: string): Promise<Tenant> {
  const tenant = await prisma.tenant.findUnique({ where: { name, deleting: false } });
  if (!tenant) throw new Refusal("not_found", `There is no tenant "${name}".`);
  return tenant;
}

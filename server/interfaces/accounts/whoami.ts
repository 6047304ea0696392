import { z } from "zod";
import type { Caller } from "../../engine/caller.ts";
import { Grant, Role, rolePermissions } from "../../identity/tenants/grants.ts";
import { AuditEntry } from "../../identity/tenants/read-audit.ts";
import { Time } from "../../platform/clock.ts";

export const Identity = z.object({
  tenant: z.string(),
  actor: AuditEntry.shape.actor.omit({ createdBy: true }),
  role: Role.nullable(),
  permissions: z.array(z.enum(rolePermissions.owner)).describe("Those that hold across the tenant."),
  grants: z.array(Grant).nullable(),
  expiresAt: Time.nullable(),
});

export async function whoami({ services: { prisma }, scope, catalog }: Caller): Promise<z.infer<typeof Identity>> {
  const { actor, tenantId } = scope;
  const token = await prisma.token.findUnique({ where: { id: actor.id } });
  const member = await prisma.membership.findUnique({ where: { tenantId_userId: { tenantId, userId: actor.id } } });
  return {
    tenant: catalog.tenant.name,
    actor,
    role: member && Role.parse(member.role),
    permissions: rolePermissions.owner.filter((permission) => scope.allows(permission)),
    grants: token && (token.grants as Grant[]),
    expiresAt: token?.expiresAt?.toISOString() ?? null,
  };
}

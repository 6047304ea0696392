import { z } from "zod";
import { Time } from "../../engine/messages/message-view.ts";
import type { Caller } from "../../interfaces/api/save.ts";
import { Grant, Role, rolePermissions } from "../tenants/grants.ts";
import { AuditEntry } from "../tenants/read-audit.ts";

export const Identity = z.object({
  tenant: z.string(),
  actor: AuditEntry.shape.actor,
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

import { Refusal } from "../../platform/errors.ts";
import type { Prisma } from "../../platform/generated/client.ts";
import { advanceSettingsVersion } from "./advance-settings-version.ts";
import { Role, rolePermissions } from "./grants.ts";
import type { Scope } from "./scope.ts";
import { invalidToken } from "./token-cache.ts";

/**
 * Makes changes of members, invitations and tokens take turns. It refuses a person who was demoted or removed, or
 * a token that was revoked, after the request was let in, since what it made now would escape that withdrawal.
 */
export async function lockTenant(transaction: Prisma.TransactionClient, scope: Scope): Promise<void> {
  const { tenantId, actor } = scope;
  await advanceSettingsVersion(transaction, tenantId);
  if (actor.type === "token" && (await transaction.token.count({ where: { id: actor.id } })) === 0)
    throw invalidToken();
  if (actor.type !== "user") return;
  const member = await transaction.membership.findUnique({
    where: { tenantId_userId: { tenantId, userId: actor.id } },
  });
  const held = member ? rolePermissions[Role.parse(member.role)] : [];
  if (rolePermissions.owner.some((permission) => scope.allows(permission) && !held.includes(permission)))
    throw new Refusal("forbidden", "Your role has just changed, so nothing was done.");
}

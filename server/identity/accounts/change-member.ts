import { invalidField, Refusal } from "../../platform/errors.ts";
import type { Link, Prisma } from "../../platform/generated/client.ts";
import type { Platform } from "../../platform/platform.ts";
import { recordAudit } from "../tenants/audit.ts";
import { describeTokens, type TokenView } from "../tenants/describe-tokens.ts";
import { type Permission, Role, rolePermissions } from "../tenants/grants.ts";
import { lockTenant } from "../tenants/lock-tenant.ts";
import { deleteTokens } from "../tenants/revoke-token.ts";
import type { Scope } from "../tenants/scope.ts";
import { TokenTree } from "../tenants/token-tree.ts";
import { deleteInvitations } from "./delete-invitations.ts";
import { recordFormerTenant } from "./former-tenants.ts";
import { requireRank } from "./members.ts";

export interface MemberChange {
  id: string;
  /** Null removes the member. */
  role: Role | null;
}

interface Withdrawals {
  member: { email: string; role: Role };
  permissions: Permission[];
  /** The tokens and access keys that they made themselves. What a token made is kept or revoked with it. */
  tokens: TokenView[];
  invitations: Link[];
}

/** Somebody who may still make tokens and credentials could make the same again, so ending those would only stop programs. */
export function endsWhatTheyMade(role: Role | null): boolean {
  return !role || !rolePermissions[role].includes("manage");
}

/** What the change would take away. It refuses a change that cannot be made. */
export async function withdrawalsOf(
  { clock }: Platform,
  database: Prisma.TransactionClient,
  scope: Scope,
  { id: userId, role }: MemberChange,
): Promise<Withdrawals> {
  const { tenantId } = scope;
  const where = { tenantId_userId: { tenantId, userId } };
  const found = await database.membership.findUnique({ where, include: { user: true } });
  if (!found) throw new Refusal("not_found", "There is no such member.");
  const member = { email: found.user.name, role: Role.parse(found.role) };
  requireRank(scope, member.role, role);
  const left = role ? rolePermissions[role] : [];
  const permissions = rolePermissions[member.role].filter((permission) => !left.includes(permission));
  if (permissions.length === 0) return { member, permissions, tokens: [], invitations: [] };

  if (permissions.includes("own") && (await database.membership.count({ where: { tenantId, role: "owner" } })) === 1)
    throw new Refusal("conflict", "A tenant needs an owner. Make somebody else an owner first.");
  const tokens = endsWhatTheyMade(role)
    ? await describeTokens(database, await TokenTree.read(database, tenantId), {
        tenantId,
        createdBy: userId,
        parentId: null,
      })
    : [];
  // By an invitation that they sent, or were sent and never needed, they could come back with their old rank.
  const invitations = await database.link.findMany({
    where: { tenantId, expiresAt: { gt: new Date(clock.now()) }, OR: [{ createdBy: userId }, { email: member.email }] },
    orderBy: { email: "asc" },
  });
  return { member, permissions, tokens, invitations };
}

/** Makes the change and its withdrawals together. `keepTokens` are the ids of tokens that are to go on working. */
export async function changeMember(
  platform: Platform,
  transaction: Prisma.TransactionClient,
  scope: Scope,
  { keepTokens = [], ...change }: MemberChange & { keepTokens?: string[] },
): Promise<void> {
  const { tenantId } = scope;
  const { id: userId, role } = change;
  await lockTenant(transaction, scope);
  const { member, tokens, invitations } = await withdrawalsOf(platform, transaction, scope, change);
  if (member.role === role) return;
  const kept = new Set(keepTokens);
  const [unknown] = kept.difference(new Set(tokens.map(({ id }) => id)));
  if (unknown) {
    throw invalidField("keepTokens", `${unknown} is not one of the tokens that this change would end`);
  }
  const where = { tenantId_userId: { tenantId, userId } };
  if (role) await transaction.membership.update({ where, data: { role } });
  else {
    const { tenant } = await transaction.membership.delete({ where, include: { tenant: true } });
    await transaction.formerMember.createMany({ data: { tenantId, email: member.email }, skipDuplicates: true });
    const cause = userId === scope.actor.id ? "left" : "removed";
    await recordFormerTenant(platform, transaction, [userId], { name: tenant.name, cause });
  }
  await deleteInvitations(platform, transaction, scope, invitations);
  const ended = tokens.filter(({ id }) => !kept.has(id));
  await deleteTokens(platform, transaction, scope, ended);
  const keptTokens = kept.size > 0 ? [...kept] : undefined;
  await recordAudit(transaction, scope, platform.clock.now(), {
    action: role ? "member.updated" : "member.removed",
    subject: member.email,
    before: { role: member.role },
    after: role || keptTokens ? { role, keptTokens } : undefined,
  });
}

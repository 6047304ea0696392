import { Refusal } from "../../platform/errors.ts";
import type { Prisma } from "../../platform/generated/client.ts";
import type { Platform } from "../../platform/platform.ts";
import { advanceSettingsVersion } from "../tenants/advance-settings-version.ts";
import { recordAudit } from "../tenants/audit.ts";
import type { Role } from "../tenants/grants.ts";
import type { Scope } from "../tenants/scope.ts";

/** Only an owner can make, change or remove an owner. */
export function requireRank(scope: Scope, ...roles: (string | null)[]): void {
  if (roles.includes("owner") && !scope.allows("own")) {
    throw new Refusal("forbidden", "Only an owner can make, change or remove an owner.", { field: "role" });
  }
}

/** Somebody who is already a member keeps their role. */
export async function addMember(
  { clock }: Platform,
  transaction: Prisma.TransactionClient,
  scope: Scope,
  person: { id: string; email: string },
  role: Role,
): Promise<void> {
  const { count } = await transaction.membership.createMany({
    data: { tenantId: scope.tenantId, userId: person.id, role },
    skipDuplicates: true,
  });
  if (count === 0) throw new Refusal("conflict", `${person.email} is already a member.`, { field: "email" });
  await recordAudit(transaction, scope, clock.now(), {
    action: "member.added",
    subject: person.email,
    after: { role },
  });
}

/** With no role, removes the member. */
export async function changeMember(
  { prisma, clock }: Platform,
  scope: Scope,
  userId: string,
  role: Role | null,
): Promise<void> {
  const { tenantId } = scope;
  await prisma.$transaction(async (transaction) => {
    // Its lock keeps two owners from leaving at the same moment.
    await advanceSettingsVersion(transaction, tenantId);
    const where = { tenantId_userId: { tenantId, userId } };
    const member = await transaction.membership.findUnique({ where, include: { user: true } });
    if (!member) throw new Refusal("not_found", "There is no such member.");
    requireRank(scope, member.role, role);
    if (member.role === role) return;
    if (member.role === "owner" && (await transaction.membership.count({ where: { tenantId, role: "owner" } })) === 1) {
      throw new Refusal("conflict", "A tenant needs an owner. Make somebody else an owner first.");
    }
    if (role) await transaction.membership.update({ where, data: { role } });
    else await transaction.membership.delete({ where });
    // Or they could come back, with their old rank, by an invitation of their own.
    if (role !== "owner") await transaction.link.deleteMany({ where: { tenantId, createdBy: userId } });
    await recordAudit(transaction, scope, clock.now(), {
      action: role ? "member.updated" : "member.removed",
      subject: member.user.email,
      before: { role: member.role },
      after: role ? { role } : undefined,
    });
  });
}

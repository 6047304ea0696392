import { Refusal } from "../../platform/errors.ts";
import type { Prisma } from "../../platform/generated/client.ts";
import type { Platform } from "../../platform/platform.ts";
import { recordAudit } from "../tenants/audit.ts";
import type { Role } from "../tenants/grants.ts";
import type { Scope } from "../tenants/scope.ts";

/** Only an owner can make, change or remove an owner. */
export function requireRank(scope: Scope, ...roles: (string | null)[]): void {
  if (roles.includes("owner") && !scope.allows("own")) {
    throw new Refusal("forbidden", "Only an owner can make, change or remove an owner.", { field: "role" });
  }
}

function alreadyMember(email: string): Refusal {
  return new Refusal("conflict", `${email} is already a member.`, { field: "email" });
}

/** An address is in a tenant once: with an account, or as somebody whom the tenant's provider has brought. */
export async function refuseMember(database: Prisma.TransactionClient, tenantId: number, email: string): Promise<void> {
  if (await database.membership.count({ where: { tenantId, user: { name: email } } })) throw alreadyMember(email);
}

/** Somebody who is already a member keeps their role. */
export async function addMember(
  { clock }: Platform,
  transaction: Prisma.TransactionClient,
  scope: Scope,
  person: { id: string; email: string },
  role: Role,
): Promise<void> {
  const { tenantId } = scope;
  await refuseMember(transaction, tenantId, person.email);
  const { count } = await transaction.membership.createMany({
    data: { tenantId, userId: person.id, role },
    skipDuplicates: true,
  });
  if (count === 0) throw alreadyMember(person.email);
  await recordAudit(transaction, scope, clock.now(), {
    action: "member.added",
    subject: person.email,
    after: { role },
  });
}

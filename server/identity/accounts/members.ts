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

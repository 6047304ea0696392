import type { Link, Prisma } from "../../platform/generated/client.ts";
import type { Platform } from "../../platform/platform.ts";
import { recordAudit } from "../tenants/audit.ts";
import type { Scope } from "../tenants/scope.ts";

/** Each gets an entry in the audit log. */
export async function deleteInvitations(
  { clock }: Platform,
  transaction: Prisma.TransactionClient,
  scope: Scope,
  links: Link[],
): Promise<void> {
  await transaction.link.deleteMany({ where: { id: { in: links.map(({ id }) => id) } } });
  const records = links.map(({ email, role }) => ({
    action: "invitation.withdrawn",
    subject: email,
    before: { role },
  }));
  await recordAudit(transaction, scope, clock.now(), ...records);
}

import { Refusal } from "../../platform/errors.ts";
import type { Platform } from "../../platform/platform.ts";
import { advanceSettingsVersion } from "./advance-settings-version.ts";
import { recordAudit } from "./audit.ts";
import type { Scope } from "./scope.ts";

/** Admins see every token of the tenant, and others those that they made. */
export function tokensSeenBy(scope: Scope): { tenantId: number; createdBy?: string } {
  return { tenantId: scope.tenantId, createdBy: scope.allows("admin") ? undefined : scope.actor.id };
}

export async function revokeToken({ prisma, clock, notices }: Platform, scope: Scope, id: string): Promise<void> {
  const { tenantId } = scope;
  await prisma.$transaction(async (transaction) => {
    await advanceSettingsVersion(transaction, tenantId);
    const token = await transaction.token.findUnique({ where: { id, ...tokensSeenBy(scope) } });
    if (!token) throw new Refusal("not_found", "There is no such token.");
    await transaction.token.delete({ where: { id } });
    const before = { grants: token.grants, expiresAt: token.expiresAt };
    await recordAudit(transaction, scope, clock.now(), { action: "token.revoked", subject: token.name, before });
  });
  notices.publish("settings", [tenantId]);
}

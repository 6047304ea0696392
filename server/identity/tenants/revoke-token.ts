import { Refusal } from "../../platform/errors.ts";
import type { Prisma } from "../../platform/generated/client.ts";
import type { Platform } from "../../platform/platform.ts";
import { recordAudit } from "./audit.ts";
import { describeTokens, type TokenView } from "./describe-tokens.ts";
import { lockTenant } from "./lock-tenant.ts";
import type { Scope } from "./scope.ts";

/** Admins see every token of the tenant, and others those that they made. */
export function tokensSeenBy(scope: Scope): { tenantId: number; createdBy?: string } {
  return { tenantId: scope.tenantId, createdBy: scope.allows("admin") ? undefined : scope.actor.id };
}

/** Under the tenant's lock. Publish a "settings" notice afterwards, so that waiting receives end too. */
export async function deleteTokens(
  { clock }: Platform,
  transaction: Prisma.TransactionClient,
  scope: Scope,
  tokens: TokenView[],
): Promise<void> {
  const where = { id: { in: tokens.map(({ id }) => id) } };
  const select = { digest: true, tenantId: true, id: true, name: true };
  await transaction.revokedToken.createMany({ data: await transaction.token.findMany({ where, select }) });
  await transaction.token.deleteMany({ where });
  const records = tokens.map(({ name, ...before }) => ({ action: "token.revoked", subject: name, before }));
  await recordAudit(transaction, scope, clock.now(), ...records);
}

export async function revokeToken(platform: Platform, scope: Scope, id: string): Promise<void> {
  await platform.prisma.$transaction(async (transaction) => {
    await lockTenant(transaction, scope);
    const tokens = await describeTokens(transaction, { id, ...tokensSeenBy(scope) });
    if (tokens.length === 0) throw new Refusal("not_found", "There is no such token.");
    await deleteTokens(platform, transaction, scope, tokens);
  });
  platform.notices.publish("settings", [scope.tenantId]);
}

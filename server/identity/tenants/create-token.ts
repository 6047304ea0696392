import type { Platform } from "../../platform/platform.ts";
import { digestOf, randomId, randomSecret } from "../../platform/secrets.ts";
import { recordAudit } from "./audit.ts";
import type { Grant } from "./grants.ts";
import { lockTenant } from "./lock-tenant.ts";
import type { Scope } from "./scope.ts";

export interface NewToken {
  name: string;
  grants: Grant[];
  expiresAt: Date | null;
}

/** The token is returned once. Only its digest is kept. */
export async function createToken(
  { prisma, clock }: Platform,
  scope: Scope,
  wanted: NewToken,
): Promise<{ id: string; token: string }> {
  const id = randomId("tok");
  const token = randomSecret("sbx");
  await prisma.$transaction(async (transaction) => {
    await lockTenant(transaction, scope);
    await transaction.token.create({
      data: {
        ...wanted,
        id,
        tenantId: scope.tenantId,
        digest: digestOf(token),
        lastFour: token.slice(-4),
        createdBy: scope.actor.id,
      },
    });
    await recordAudit(transaction, scope, clock.now(), {
      action: "token.created",
      subject: wanted.name,
      after: { id, ...wanted },
    });
  });
  return { id, token };
}

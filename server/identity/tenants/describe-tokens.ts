import { z } from "zod";
import { Time } from "../../platform/clock.ts";
import type { Prisma, Token } from "../../platform/generated/client.ts";
import { Grant } from "./grants.ts";

export const TokenView = z.object({
  id: z.string(),
  name: z.string(),
  lastFour: z.string(),
  grants: z.array(Grant),
  createdBy: z.string().nullable().describe("The maker's address. Null if the operator made it."),
  expiresAt: Time.nullable(),
  lastUsedAt: Time.nullable(),
});
export type TokenView = z.infer<typeof TokenView>;

/** Newest first. */
export async function describeTokens(
  database: Prisma.TransactionClient,
  where: Pick<Token, "tenantId"> & Prisma.TokenWhereInput,
): Promise<TokenView[]> {
  const tokens = await database.token.findMany({ where, orderBy: { createdAt: "desc" } });
  const makers = await database.user.findMany({ where: { id: { in: tokens.flatMap((it) => it.createdBy ?? []) } } });
  const emails = new Map(makers.map(({ id, email }) => [id, email]));
  return tokens.map(({ id, name, lastFour, grants, createdBy, expiresAt, lastUsedAt }) => ({
    ...{ id, name, lastFour, grants: grants as Grant[] },
    createdBy: emails.get(createdBy ?? "") ?? null,
    expiresAt: expiresAt?.toISOString() ?? null,
    lastUsedAt: lastUsedAt?.toISOString() ?? null,
  }));
}

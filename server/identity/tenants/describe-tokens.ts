import { z } from "zod";
import { Time } from "../../platform/clock.ts";
import type { Prisma, Token } from "../../platform/generated/client.ts";
import type { Platform } from "../../platform/platform.ts";
import { Grant } from "./grants.ts";
import type { Scope } from "./scope.ts";
import { TokenTree } from "./token-tree.ts";

export type TokenKind = "token" | "accessKey";

export const TokenRef = z.object({ id: z.string().describe("Of an access key, its accessKeyId."), name: z.string() });

export const TokenView = TokenRef.extend({
  lastFour: z.string(),
  grants: z.array(Grant),
  createdBy: z
    .string()
    .nullable()
    .describe("The address of the person who made it, or the first token of its chain. Null for the operator."),
  parent: TokenRef.nullable().describe("The token that made it, and with which it ends."),
  descendants: z.int().describe("How many tokens and access keys end with it."),
  createdAt: Time,
  expiresAt: Time.nullable(),
  lastUsedAt: Time.nullable(),
});
export type TokenView = z.infer<typeof TokenView>;

export const TokenPage = z.strictObject({
  cursor: z
    .string()
    .regex(/^\d{1,14}\.\w{1,64}$/, "must be the nextCursor of an earlier page")
    .nullish(),
  limit: z.int().min(1).max(1000).default(100),
});

type Where = Pick<Token, "tenantId"> & Prisma.TokenWhereInput;

/** Admins see all of the tenant's. Other people and tokens see what they made, and what that made. */
export function seenBy(scope: Scope, tree: TokenTree, kind: TokenKind): Where {
  const { tenantId, actor } = scope;
  const all = { tenantId, sealedSecret: kind === "token" ? null : { not: null } };
  if (scope.allows("admin")) return all;
  if (actor.type === "token") return { ...all, id: { in: tree.below(actor.id).map(({ id }) => id) } };
  return { ...all, createdBy: actor.id };
}

/** Newest first. */
export async function describeTokens(
  database: Prisma.TransactionClient,
  tree: TokenTree,
  where: Where,
  take?: number,
): Promise<TokenView[]> {
  const tokens = await database.token.findMany({ where, orderBy: [{ createdAt: "desc" }, { id: "desc" }], take });
  const makers = await database.user.findMany({ where: { id: { in: tokens.flatMap((it) => it.createdBy ?? []) } } });
  const emails = new Map(makers.map(({ id, name }) => [id, name]));
  return tokens.map(({ id, name, lastFour, grants, createdBy, parentId, createdAt, expiresAt, lastUsedAt }) => {
    const parent = tree.get(parentId);
    return {
      ...{ id, name, lastFour, grants: grants as Grant[] },
      createdBy: emails.get(createdBy ?? "") ?? null,
      parent: parent ? { id: parent.id, name: parent.name } : null,
      descendants: tree.below(id).length,
      createdAt: createdAt.toISOString(),
      expiresAt: expiresAt?.toISOString() ?? null,
      lastUsedAt: lastUsedAt?.toISOString() ?? null,
    };
  });
}

function olderThan(cursor: string): Prisma.TokenWhereInput {
  const [time, id] = cursor.split(".");
  const createdAt = new Date(Number(time));
  return { OR: [{ createdAt: { lt: createdAt } }, { createdAt, id: { lt: id } }] };
}

export async function listTokens(
  { prisma }: Platform,
  scope: Scope,
  kind: TokenKind,
  { cursor, limit }: z.infer<typeof TokenPage>,
): Promise<{ items: TokenView[]; nextCursor: string | null }> {
  const tree = await TokenTree.read(prisma, scope.tenantId);
  const where = { ...seenBy(scope, tree, kind), AND: cursor ? olderThan(cursor) : [] };
  const found = await describeTokens(prisma, tree, where, limit + 1);
  const last = found.length > limit && found[limit - 1];
  return { items: found.slice(0, limit), nextCursor: last ? `${Date.parse(last.createdAt)}.${last.id}` : null };
}

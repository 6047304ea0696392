import { z } from "zod";
import { isAccessKeyId } from "../../../common/access-key-id.ts";
import { Refusal } from "../../platform/errors.ts";
import type { Prisma } from "../../platform/generated/client.ts";
import type { Platform } from "../../platform/platform.ts";
import { recordAudit } from "./audit.ts";
import { describeTokens, seenBy, type TokenKind, TokenRef, type TokenView } from "./describe-tokens.ts";
import { lockTenant } from "./lock-tenant.ts";
import type { Scope } from "./scope.ts";
import { TokenTree } from "./token-tree.ts";

export const Dependents = z.object({
  tokens: z.array(TokenRef),
  accessKeys: z.array(TokenRef),
  portalLinks: z.int().describe("How many unexpired links it or those tokens made."),
});
type Dependents = z.infer<typeof Dependents>;

/**
 * Revokes these and all that they made. Under the tenant's lock. Publish a "settings" notice afterwards, so that
 * waiting receives end too.
 */
export async function deleteTokens(
  { clock }: Platform,
  transaction: Prisma.TransactionClient,
  scope: Scope,
  tokens: (z.infer<typeof TokenRef> & Partial<TokenView>)[],
): Promise<void> {
  const tree = await TokenTree.read(transaction, scope.tenantId);
  const ended = tokens.flatMap((token) => [
    ...tree.below(token.id).map(({ id, name }) => ({ id, name, endedWith: token.id })),
    token,
  ]);
  const where = { id: { in: ended.map(({ id }) => id) } };
  const select = { digest: true, tenantId: true, id: true, name: true };
  await transaction.revokedToken.createMany({ data: await transaction.token.findMany({ where, select }) });
  await transaction.token.deleteMany({ where });
  const records = ended.map(({ name, ...before }) => ({
    action: isAccessKeyId(before.id) ? "accessKey.revoked" : "token.revoked",
    subject: name,
    before,
  }));
  await recordAudit(transaction, scope, clock.now(), ...records);
}

async function findToken(
  database: Prisma.TransactionClient,
  scope: Scope,
  kind: TokenKind,
  id: string,
): Promise<{ token: TokenView; tree: TokenTree }> {
  const tree = await TokenTree.read(database, scope.tenantId);
  const [token] = await describeTokens(database, tree, { ...seenBy(scope, tree, kind), AND: { id } });
  if (token) return { token, tree };
  const noun = kind === "token" ? "token" : "access key";
  const among = scope.actor.type === "token" ? " among those that this token made" : "";
  throw new Refusal("not_found", `There is no such ${noun}${among}.`);
}

async function dependentsIn(
  { clock }: Platform,
  database: Prisma.TransactionClient,
  { tenantId }: Scope,
  tree: TokenTree,
  tokenId: string,
): Promise<Dependents> {
  const below = tree.below(tokenId).map(({ id, name }) => ({ id, name }));
  const makers = [tokenId, ...below.map(({ id }) => id)];
  return {
    tokens: below.filter(({ id }) => !isAccessKeyId(id)),
    accessKeys: below.filter(({ id }) => isAccessKeyId(id)),
    portalLinks: await database.portalLink.count({
      where: { tenantId, tokenId: { in: makers }, expiresAt: { gt: new Date(clock.now()) } },
    }),
  };
}

/** What else would end with the token. */
export async function dependentsOf(platform: Platform, scope: Scope, id: string): Promise<Dependents> {
  const { tree } = await findToken(platform.prisma, scope, "token", id);
  return dependentsIn(platform, platform.prisma, scope, tree, id);
}

/**
 * Gives what else has ended with it. It takes no `preview`, since a stolen token could then put off its revocation by
 * making more tokens.
 */
export async function revokeToken(
  platform: Platform,
  scope: Scope,
  id: string,
  kind: TokenKind = "token",
): Promise<Dependents> {
  const dependents = await platform.prisma.$transaction(async (transaction) => {
    await lockTenant(transaction, scope);
    const { token, tree } = await findToken(transaction, scope, kind, id);
    await deleteTokens(platform, transaction, scope, [token]);
    return dependentsIn(platform, transaction, scope, tree, id);
  });
  platform.notices.publish("settings", [scope.tenantId]);
  return dependents;
}

import { Refusal } from "../../platform/errors.ts";
import type { Prisma, Token } from "../../platform/generated/client.ts";
import type { Platform } from "../../platform/platform.ts";
import { digestOf, randomId, randomSecret } from "../../platform/secrets.ts";
import { type KeyPair, randomKeyPair } from "./access-key.ts";
import { recordAudit } from "./audit.ts";
import { delegate, type Terms } from "./delegate.ts";
import { type Grant, queuePermissions } from "./grants.ts";
import { lockTenant } from "./lock-tenant.ts";
import { deleteTokens } from "./revoke-token.ts";
import { Scope } from "./scope.ts";

/** Tokens and access keys together. Every process holds their ids. */
export const MAX_TOKENS = 5000;

/** What a person's token may do unless they say otherwise. */
const EVERY_QUEUE: Grant[] = [{ queues: "*", permissions: [...queuePermissions] }];

export interface NewToken extends Partial<Terms> {
  name: string;
}

interface Made {
  id: string;
  expiresAt: string | null;
}

/**
 * Takes `delegate` out of an access key's grants. SQS has no action that makes a token or a key, so it would only
 * mislead whoever reads the list.
 */
function withoutDelegate(grants: Grant[]): Grant[] {
  const left = grants
    .map(({ queues, permissions }) => ({ queues, permissions: permissions.filter((it) => it !== "delegate") }))
    .filter(({ permissions }) => permissions.length > 0);
  if (left.length > 0) return left;
  throw new Refusal("invalid_request", 'grants: an access key needs a permission other than "delegate"', {
    field: "grants",
  });
}

/**
 * At the limit, expired tokens that other tokens made are removed before any is refused. Programs make many short-lived
 * ones, which no person is there to revoke.
 */
async function keepWithinLimit(
  platform: Platform,
  transaction: Prisma.TransactionClient,
  tenantId: number,
): Promise<void> {
  if ((await transaction.token.count({ where: { tenantId } })) <= MAX_TOKENS) return;
  const expired = await transaction.token.findMany({
    // A token that has made others is removed in a later round, once those have gone.
    where: {
      tenantId,
      parentId: { not: null },
      children: { none: {} },
      expiresAt: { lte: new Date(platform.clock.now()) },
    },
    select: { id: true, name: true },
  });
  if (expired.length === 0)
    throw new Refusal("conflict", `A tenant can have ${MAX_TOKENS} tokens and access keys. Revoke some first.`);
  await deleteTokens(platform, transaction, Scope.ofSystem(tenantId, "expiry"), expired);
}

function store(
  platform: Platform,
  scope: Scope,
  { name, ...wanted }: NewToken,
  credential: Pick<Token, "id" | "digest" | "lastFour" | "sealedSecret">,
): Promise<Made> {
  const { prisma, clock } = platform;
  const { tenantId, actor } = scope;
  const isKey = credential.sealedSecret !== null;
  const { id } = credential;
  return prisma.$transaction(async (transaction) => {
    await lockTenant(transaction, scope);
    const parent =
      actor.type === "token" ? await transaction.token.findUniqueOrThrow({ where: { id: actor.id } }) : null;
    const { grants, expiresAt } = parent
      ? await delegate(transaction, parent, wanted)
      : { grants: wanted.grants ?? EVERY_QUEUE, expiresAt: wanted.expiresAt ?? null };
    const made = { id, name, grants: isKey ? withoutDelegate(grants) : grants, expiresAt };
    await transaction.token.create({
      data: { ...made, ...credential, tenantId, parentId: parent?.id, createdBy: parent ? parent.createdBy : actor.id },
    });
    await recordAudit(transaction, scope, clock.now(), {
      action: isKey ? "accessKey.created" : "token.created",
      subject: name,
      after: made,
    });
    await keepWithinLimit(platform, transaction, tenantId);
    return { id, expiresAt: expiresAt?.toISOString() ?? null };
  });
}

/** The token is returned once. Only its digest is kept. */
export async function createToken(
  platform: Platform,
  scope: Scope,
  wanted: NewToken,
): Promise<Made & { token: string }> {
  const token = randomSecret("sbx");
  const credential = { id: randomId("tok"), digest: digestOf(token), lastFour: token.slice(-4), sealedSecret: null };
  return { ...(await store(platform, scope, wanted, credential)), token };
}

/** The secret is returned once, and kept encrypted. */
export async function createAccessKey(platform: Platform, scope: Scope, wanted: NewToken): Promise<Made & KeyPair> {
  const pair = randomKeyPair();
  const sealedSecret = platform.vault.seal(pair.secretAccessKey);
  const id = pair.accessKeyId;
  const credential = { id, digest: id, lastFour: id.slice(-4), sealedSecret };
  return { ...(await store(platform, scope, wanted, credential)), ...pair };
}

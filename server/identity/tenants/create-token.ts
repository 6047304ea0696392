import { Refusal } from "../../platform/errors.ts";
import type { Token } from "../../platform/generated/client.ts";
import type { Platform } from "../../platform/platform.ts";
import { digestOf, randomId, randomSecret } from "../../platform/secrets.ts";
import { type KeyPair, randomKeyPair } from "./access-key.ts";
import { recordAudit } from "./audit.ts";
import { delegate, type Terms } from "./delegate.ts";
import { type Grant, queuePermissions } from "./grants.ts";
import { lockTenant } from "./lock-tenant.ts";
import type { Scope } from "./scope.ts";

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

/** SQS has no action that makes a token or a key, so the permission would only mislead whoever reads the list. */
function withoutDelegate(grants: Grant[]): Grant[] {
  const left = grants
    .map(({ queues, permissions }) => ({ queues, permissions: permissions.filter((it) => it !== "delegate") }))
    .filter(({ permissions }) => permissions.length > 0);
  if (left.length > 0) return left;
  throw new Refusal("invalid_request", 'grants: an access key needs a permission other than "delegate"', {
    field: "grants",
  });
}

function store(
  { prisma, clock }: Platform,
  scope: Scope,
  { name, ...wanted }: NewToken,
  credential: Pick<Token, "digest" | "lastFour" | "sealedSecret">,
): Promise<Made> {
  const { tenantId, actor } = scope;
  const isKey = credential.sealedSecret !== null;
  const id = randomId(isKey ? "key" : "tok");
  return prisma.$transaction(async (transaction) => {
    await lockTenant(transaction, scope);
    if ((await transaction.token.count({ where: { tenantId } })) >= MAX_TOKENS) {
      throw new Refusal("conflict", `A tenant can have ${MAX_TOKENS} tokens and access keys. Revoke some first.`);
    }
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
      after: isKey ? { ...made, accessKeyId: credential.digest } : made,
    });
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
  const credential = { digest: digestOf(token), lastFour: token.slice(-4), sealedSecret: null };
  return { ...(await store(platform, scope, wanted, credential)), token };
}

/** The secret is returned once, and kept encrypted. */
export async function createAccessKey(platform: Platform, scope: Scope, wanted: NewToken): Promise<Made & KeyPair> {
  const pair = randomKeyPair();
  const sealedSecret = platform.vault.seal(pair.secretAccessKey);
  const credential = { digest: pair.accessKeyId, lastFour: pair.accessKeyId.slice(-4), sealedSecret };
  return { ...(await store(platform, scope, wanted, credential)), ...pair };
}

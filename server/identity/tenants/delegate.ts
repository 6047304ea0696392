import { Refusal } from "../../platform/errors.ts";
import type { Prisma, Token } from "../../platform/generated/client.ts";
import { type Grant, patternContains } from "./grants.ts";

/**
 * The most tokens in a chain of tokens that made one another, counting the first, which a person or the operator made.
 */
export const LONGEST_CHAIN = 5;

export interface Terms {
  grants: Grant[];
  expiresAt: Date | null;
}

function requireHeld(parent: Token, wanted: Grant[]): void {
  for (const { queues, permissions } of wanted) {
    const held = (parent.grants as Grant[])
      .filter((grant) => patternContains(grant.queues, queues))
      .flatMap((grant) => grant.permissions);
    const lacking = permissions.find((permission) => !held.includes(permission));
    if (lacking) {
      const message = `The token "${parent.name}" lacks the "${lacking}" permission on "${queues}", so it cannot give it.`;
      throw new Refusal("forbidden", message, { field: "grants" });
    }
  }
}

async function requireShortChain(transaction: Prisma.TransactionClient, parent: Token): Promise<void> {
  let above = parent.parentId;
  for (let length = 2; above; length++) {
    if (length >= LONGEST_CHAIN) {
      const message = `A chain of tokens that made one another can be ${LONGEST_CHAIN} long, and "${parent.name}" is at its end. Use an earlier token of the chain.`;
      throw new Refusal("forbidden", message);
    }
    above = (await transaction.token.findUniqueOrThrow({ where: { id: above } })).parentId;
  }
}

/** What a token passes on to one that it makes: no more than it has, and for no longer. Under the tenant's lock. */
export async function delegate(
  transaction: Prisma.TransactionClient,
  parent: Token,
  wanted: Partial<Terms>,
): Promise<Terms> {
  await requireShortChain(transaction, parent);
  if (wanted.grants) requireHeld(parent, wanted.grants);
  const endsSooner = wanted.expiresAt && (!parent.expiresAt || wanted.expiresAt < parent.expiresAt);
  return {
    grants: wanted.grants ?? (parent.grants as Grant[]),
    expiresAt: (endsSooner && wanted.expiresAt) || parent.expiresAt,
  };
}

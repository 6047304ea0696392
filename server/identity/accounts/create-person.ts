import { Refusal } from "../../platform/errors.ts";
import type { Prisma, User } from "../../platform/generated/client.ts";
import { randomId } from "../../platform/secrets.ts";

interface NewPerson {
  email: string;
  /** Somebody who comes from the installation's provider has none. */
  passwordHash?: string;
  operator?: boolean;
  emailVerified?: boolean;
}

export async function createPerson(
  transaction: Prisma.TransactionClient,
  { email, passwordHash, operator, emailVerified }: NewPerson,
): Promise<User> {
  const id = randomId("usr");
  const [person] = await transaction.user.createManyAndReturn({
    data: { id, email, name: email, operator, emailVerified },
    skipDuplicates: true,
  });
  if (!person) throw new Refusal("conflict", `${email} already has an account. Sign in instead.`, { field: "email" });
  await transaction.account.create({
    data: { id, userId: id, accountId: id, providerId: "credential", password: passwordHash },
  });
  return person;
}

/** Somebody whom only a tenant's provider vouches for. Their address stays free for an account of the installation's. */
export function createTenantsPerson(
  transaction: Prisma.TransactionClient,
  tenantId: number,
  address: string,
): Promise<User> {
  const id = randomId("usr");
  return transaction.user.create({ data: { id, email: id, name: address, tenantId } });
}

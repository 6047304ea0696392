import { Refusal } from "../../platform/errors.ts";
import type { Prisma, User } from "../../platform/generated/client.ts";
import { randomId } from "../../platform/secrets.ts";

export async function createPerson(
  transaction: Prisma.TransactionClient,
  { email, passwordHash, operator }: { email: string; passwordHash: string; operator?: boolean },
): Promise<User> {
  const id = randomId("usr");
  const [person] = await transaction.user.createManyAndReturn({
    data: { id, email, name: email, operator },
    skipDuplicates: true,
  });
  if (!person) throw new Refusal("conflict", `${email} already has an account. Sign in instead.`, { field: "email" });
  await transaction.account.create({
    data: { id, userId: id, accountId: id, providerId: "credential", password: passwordHash },
  });
  return person;
}

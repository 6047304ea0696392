import { verifyPassword } from "better-auth/crypto";
import { createTenant } from "../../catalog/create-tenant.ts";
import { createPerson } from "../../identity/accounts/create-person.ts";
import { hashPassword } from "../../identity/accounts/credentials.ts";
import { addMember } from "../../identity/accounts/members.ts";
import { Scope } from "../../identity/tenants/scope.ts";
import { Refusal } from "../../platform/errors.ts";
import type { User } from "../../platform/generated/client.ts";
import type { Services } from "../api/services.ts";

export const TENANT = "demo";
const ACTOR = "demo";

export interface DemoAccount {
  email: string;
  password: string;
}

function taken(what: string): Refusal {
  return new Refusal("conflict", `${what} was not made by --demo, so it is left alone. Use another --data-dir.`);
}

/** The account outlives a deleted demo. Its password tells it from one that somebody else has made. */
async function demoPerson({ prisma }: Services, { email, password }: DemoAccount): Promise<User> {
  const person = await prisma.user.findUnique({ where: { email } });
  if (!person) return createPerson(prisma, { email, passwordHash: await hashPassword(password) });
  const account = await prisma.account.findFirst({ where: { userId: person.id } });
  if (account?.password && (await verifyPassword({ hash: account.password, password }))) return person;
  throw taken(`The password of ${email}`);
}

/** Makes the tenant and its owner, or finds those of an earlier start. */
export async function openDemoTenant(services: Services, account: DemoAccount): Promise<Scope> {
  const { prisma } = services;
  // A rotation of the installation's secret has taken its password away.
  const closed = { user: { email: account.email }, password: null };
  if (await prisma.account.count({ where: closed }))
    await prisma.account.updateMany({ where: closed, data: { password: await hashPassword(account.password) } });
  const tenant = await prisma.tenant.findUnique({
    where: { name: TENANT },
    include: { memberships: { where: { user: { email: account.email } } } },
  });
  if (tenant?.memberships.length === 0) throw taken(`The tenant "${TENANT}"`);
  if (tenant) return Scope.ofSystem(tenant.id, ACTOR);
  const person = await demoPerson(services, account);
  const scope = await createTenant(services, TENANT, ACTOR);
  await addMember(services, prisma, scope, person, "owner");
  return scope;
}

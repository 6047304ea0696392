import { z } from "zod";
import type { SettingsHost } from "../../catalog/change-settings.ts";
import { createTenant } from "../../catalog/create-tenant.ts";
import { Name } from "../../catalog/names.ts";
import { createPerson } from "../../identity/accounts/create-person.ts";
import { Email, hashPassword, Password } from "../../identity/accounts/credentials.ts";
import { createLink, deadLink, findLink } from "../../identity/accounts/links.ts";
import { addMember } from "../../identity/accounts/members.ts";
import { offerVerification } from "../../identity/accounts/verify-address.ts";
import { Scope } from "../../identity/tenants/scope.ts";
import type { Prisma } from "../../platform/generated/client.ts";
import type { Platform } from "../../platform/platform.ts";

export const NewAccount = z.strictObject({ email: Email, password: Password, tenant: Name });
export type NewAccount = z.infer<typeof NewAccount>;

export async function hasOperator(database: Prisma.TransactionClient): Promise<boolean> {
  return (await database.user.count({ where: { operator: true } })) > 0;
}

export async function createSetupLink(platform: Platform): Promise<string | undefined> {
  return (await hasOperator(platform.prisma)) ? undefined : createLink(platform, platform.prisma, "setup");
}

export async function requireSetupLink(platform: Platform, token: string): Promise<void> {
  await findLink(platform, "setup", token);
  if (await hasOperator(platform.prisma)) throw deadLink("setup");
}

/** Makes the operator's account, as an owner of the tenant, which is made if it is missing. */
export async function setUp(host: SettingsHost, token: string, { email, password, tenant }: NewAccount): Promise<void> {
  const { prisma } = host;
  await requireSetupLink(host, token);
  const passwordHash = await hashPassword(password);
  const existing = await prisma.tenant.findUnique({ where: { name: tenant, deleting: false } });
  const tenantId = existing?.id ?? (await createTenant(host, tenant, email)).tenantId;
  await prisma.$transaction(async (transaction) => {
    // Every start of the server prints its own set-up link. Of several people who use them at once, only the one who
    // deletes the links goes on.
    const { count } = await transaction.link.deleteMany({ where: { purpose: "setup" } });
    if (count === 0) throw deadLink("setup");
    const person = await createPerson(transaction, { email, passwordHash, operator: true });
    await addMember(host, transaction, Scope.ofMember(tenantId, person, "owner"), person, "owner");
  });
  offerVerification(host, email);
}

export async function createOwnTenant(
  host: SettingsHost,
  person: { id: string; email: string },
  name: string,
): Promise<void> {
  const { tenantId } = await createTenant(host, name, person.email);
  await addMember(host, host.prisma, Scope.ofMember(tenantId, person, "owner"), person, "owner");
}

import { z } from "zod";
import { FormerTenant, formerTenantsOf } from "../../identity/accounts/former-tenants.ts";
import type { SignedIn } from "../../identity/accounts/sessions.ts";
import { needsSignOn } from "../../identity/single-sign-on/reach.ts";
import { Role } from "../../identity/tenants/grants.ts";
import type { Platform } from "../../platform/platform.ts";

export const Me = z.object({
  email: z.string(),
  operator: z.boolean(),
  twoFactorEnabled: z.boolean(),
  mayCreateTenants: z.boolean(),
  hasPassword: z.boolean(),
  mayVerifyAddress: z.boolean().describe("The address is not verified, and a link can be mailed to it."),
  onlyTenant: z.string().nullable().describe("The tenant whose provider opened the session, which reaches no other."),
  tenants: z.array(z.object({ name: z.string(), role: Role, suspended: z.boolean(), needsSignOn: z.boolean() })),
  formerTenants: z.array(FormerTenant),
});
type Me = z.infer<typeof Me>;

async function tenantsOf(platform: Platform, person: SignedIn): Promise<Me["tenants"]> {
  const memberships = await platform.prisma.membership.findMany({
    where: { userId: person.id, tenantId: person.onlyTenantId },
    include: { tenant: { include: { signOnProvider: { select: { required: true } } } } },
    orderBy: { createdAt: "asc" },
  });
  return Promise.all(
    memberships.map(async ({ tenant, role }) => ({
      name: tenant.name,
      suspended: tenant.suspended,
      role: Role.parse(role),
      needsSignOn: await needsSignOn(platform, person, tenant),
    })),
  );
}

export async function describeMe(platform: Platform, person: SignedIn): Promise<Me> {
  const { prisma, config } = platform;
  const { id, email, operator, twoFactorEnabled, onlyTenantId } = person;
  const tenants = await tenantsOf(platform, person);
  const names = tenants.map(({ name }) => name);
  const formerTenants = await formerTenantsOf(platform, id, names);
  if (onlyTenantId === undefined) {
    return {
      ...{ email, operator, twoFactorEnabled, tenants, formerTenants, onlyTenant: null },
      mayCreateTenants: operator || config.openSignUp,
      hasPassword: (await prisma.account.count({ where: { userId: id, password: { not: null } } })) > 0,
      mayVerifyAddress: !person.emailVerified && config.smtpUrl !== undefined,
    };
  }
  // The tenant's owner may be the one who asks, and learns nothing of the account beyond that tenant.
  const { name } = await prisma.tenant.findUniqueOrThrow({ where: { id: onlyTenantId } });
  return {
    ...{ email, tenants, onlyTenant: name },
    ...{
      operator: false,
      twoFactorEnabled: false,
      mayCreateTenants: false,
      hasPassword: false,
      mayVerifyAddress: false,
    },
    formerTenants: formerTenants.filter((former) => former.name === name),
  };
}

// A tenant's owner can have its provider say anything. So it never opens or makes an account of the installation's:
// it is connected to one only by the account's holder, and the people whom it brings belong to the tenant alone.
import { Refusal } from "../../platform/errors.ts";
import type { Prisma, SignOnProvider, User } from "../../platform/generated/client.ts";
import type { Platform } from "../../platform/platform.ts";
import { createTenantsPerson } from "../accounts/create-person.ts";
import { addMember } from "../accounts/members.ts";
import { advanceSettingsVersion } from "../tenants/advance-settings-version.ts";
import { recordAudit } from "../tenants/audit.ts";
import { Role } from "../tenants/grants.ts";
import { Scope } from "../tenants/scope.ts";
import { type Arrival, connectIdentity, hasAnotherSubject, identityIdOf, signInFirst } from "./identities.ts";
import { isSameClient, providerChanged } from "./provider.ts";
import { isInDomains, verifiedAddress } from "./verified-address.ts";

interface Admission extends Arrival {
  platform: Platform;
  transaction: Prisma.TransactionClient;
  settings: SignOnProvider;
  scope: Scope;
}

async function findMember({ transaction, scope }: Admission, user: Prisma.UserWhereInput): Promise<User | undefined> {
  const where = { tenantId: scope.tenantId, user };
  return (await transaction.membership.findFirst({ where, include: { user: true } }))?.user;
}

async function connect(admission: Admission, userId: string, email: string): Promise<string> {
  const { platform, transaction, scope, provider } = admission;
  await connectIdentity(transaction, admission, userId);
  const record = { action: "member.connected", subject: email, after: { issuer: provider.issuer } };
  await recordAudit(transaction, scope, platform.clock.now(), record);
  return userId;
}

/** Somebody whom the provider brought has since got an account, which takes over their place and all that they made. */
async function moveToAccount(admission: Admission, member: User, userId: string): Promise<string> {
  const { transaction, scope } = admission;
  const made = { where: { tenantId: scope.tenantId, createdBy: member.id }, data: { createdBy: userId } };
  await advanceSettingsVersion(transaction, scope.tenantId);
  await transaction.membership.updateMany({ where: { userId: member.id }, data: { userId } });
  await transaction.token.updateMany(made);
  await transaction.link.updateMany(made);
  await transaction.portalLink.updateMany({ where: { tenantId: scope.tenantId, userId: member.id }, data: { userId } });
  await transaction.user.delete({ where: { id: member.id } });
  return connect(admission, userId, member.name);
}

async function connectMember(admission: Admission, member: User): Promise<string> {
  const { transaction, signedIn } = admission;
  const email = member.name;
  if (member.tenantId === null) {
    if (signedIn?.id !== member.id) throw signInFirst(`${email} is a member who has an account here.`);
  } else if (await hasAnotherSubject(transaction, admission, member.id)) {
    const remedy = "An admin can remove that member and invite the address again.";
    throw new Refusal("forbidden", `The member ${email} is another user of the provider. ${remedy}`);
  } else if (signedIn?.email === email) return moveToAccount(admission, member, signedIn.id);
  return connect(admission, member.id, email);
}

/** Uses up an invitation to the address if there is one, and otherwise gives the default role. */
async function roleOfNewcomer(admission: Admission, email: string, wasMember: boolean): Promise<Role> {
  const { platform, transaction, settings } = admission;
  const { tenantId, defaultRole, domains } = settings;
  const invitation = await transaction.link.findFirst({
    where: { tenantId, email, expiresAt: { gt: new Date(platform.clock.now()) } },
  });
  if (invitation) {
    await transaction.link.delete({ where: { id: invitation.id } });
    return Role.parse(invitation.role);
  }
  const refused = (cause: string): Refusal => new Refusal("forbidden", `${cause} Ask an admin for an invitation.`);
  if (wasMember || (await transaction.formerMember.count({ where: { tenantId, email } })))
    throw refused(`${email} has left this tenant, or was removed from it.`);
  if (!defaultRole) throw refused(`${email} is not a member of this tenant.`);
  if (!isInDomains(email, domains)) throw refused(`${email} is not in a domain that may join this tenant.`);
  return Role.parse(defaultRole);
}

async function admit(admission: Admission): Promise<string> {
  const { platform, transaction, scope, signedIn } = admission;
  const identity = await transaction.signOnIdentity.findUnique({ where: { id: identityIdOf(admission) } });
  const known = identity && (await findMember(admission, { id: identity.userId }));
  if (known) {
    const hasAccountToo = known.tenantId !== null && signedIn?.email === known.name;
    return hasAccountToo ? moveToAccount(admission, known, signedIn.id) : known.id;
  }
  const email = verifiedAddress(admission.provider, admission.claims);
  const member = await findMember(admission, { name: email });
  if (member) return connectMember(admission, member);

  const role = await roleOfNewcomer(admission, email, identity !== null);
  const { id } = signedIn?.email === email ? signedIn : await createTenantsPerson(transaction, scope.tenantId, email);
  await addMember(platform, transaction, scope, { id, email }, role);
  await connectIdentity(transaction, admission, id);
  return id;
}

/** Finds or adds the member who comes from a tenant's provider, and gives their id. */
export async function admitToTenant(
  platform: Platform,
  transaction: Prisma.TransactionClient,
  tenantId: number,
  arrival: Arrival,
): Promise<string> {
  // Advancing by 0 only takes the tenant's lock, so that a sign-in takes turns with removals and with changes of the
  // provider.
  await advanceSettingsVersion(transaction, tenantId, 0);
  const settings = await transaction.signOnProvider.findUnique({ where: { tenantId } });
  if (!settings || !isSameClient(settings, arrival.provider)) throw providerChanged();
  await transaction.signOnProvider.update({
    where: { tenantId },
    data: { lastSignInAt: new Date(platform.clock.now()) },
  });
  return admit({ ...arrival, platform, transaction, settings, scope: Scope.ofSystem(tenantId, "single sign-on") });
}

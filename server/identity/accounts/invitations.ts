import { Refusal } from "../../platform/errors.ts";
import type { Link } from "../../platform/generated/client.ts";
import { sendMail } from "../../platform/mail.ts";
import type { Platform } from "../../platform/platform.ts";
import { providerRequired } from "../single-sign-on/reach.ts";
import { advanceSettingsVersion } from "../tenants/advance-settings-version.ts";
import { recordAudit } from "../tenants/audit.ts";
import { Role } from "../tenants/grants.ts";
import { lockTenant } from "../tenants/lock-tenant.ts";
import { Scope } from "../tenants/scope.ts";
import type { Person } from "./create-auth.ts";
import { createPerson } from "./create-person.ts";
import { hashPassword } from "./credentials.ts";
import { deleteInvitations } from "./delete-invitations.ts";
import { limitAttempts } from "./limit-attempts.ts";
import { createLink, findLink, markNotMailed, useUpLink } from "./links.ts";
import { addMember, refuseMember, requireRank } from "./members.ts";
import { offerVerification } from "./verify-address.ts";

interface Invitee {
  email: string;
  role: Role;
}

/** Gives the link. It replaces an earlier invitation to the same address. */
export function createInvitation(
  platform: Platform,
  scope: Scope,
  { email, role }: Invitee,
  mailed = false,
): Promise<string> {
  const { tenantId } = scope;
  return platform.prisma.$transaction(async (transaction) => {
    await lockTenant(transaction, scope);
    const earlier = await transaction.link.findMany({ where: { tenantId, email } });
    requireRank(scope, role, ...earlier.map((link) => link.role));
    await refuseMember(transaction, tenantId, email);
    await deleteInvitations(platform, transaction, scope, earlier);
    const record = { action: "invitation.created", subject: email, after: { role } };
    await recordAudit(transaction, scope, platform.clock.now(), record);
    return createLink(platform, transaction, "invitation", {
      tenantId,
      email,
      role,
      mailed,
      createdBy: scope.actor.id,
    });
  });
}

/** Mails the link. Only if that cannot be done is it given to the one who invites, to pass on. */
export async function invite(platform: Platform, scope: Scope, invitee: Invitee): Promise<{ link: string | null }> {
  await limitAttempts(platform, [[`invitations by ${scope.actor.id}`, 200]]);
  const link = await createInvitation(platform, scope, invitee, platform.config.smtpUrl !== undefined);
  if (!platform.config.smtpUrl) return { link };
  const { name } = await platform.prisma.tenant.findUniqueOrThrow({ where: { id: scope.tenantId } });
  try {
    await sendMail(platform, {
      to: invitee.email,
      subject: `Join ${name} on Signalbox`,
      text: `${scope.actor.name} invites you to join ${name} as ${invitee.role}.\n\n${link}\n\nThe link works once, for 7 days.\n`,
    });
    return { link: null };
  } catch (error) {
    platform.log.warn({ err: error }, "an invitation could not be mailed");
    await markNotMailed(platform, link);
    return { link };
  }
}

export async function withdrawInvitation(platform: Platform, scope: Scope, id: string): Promise<void> {
  await platform.prisma.$transaction(async (transaction) => {
    await lockTenant(transaction, scope);
    const link = await transaction.link.findUnique({ where: { id, tenantId: scope.tenantId } });
    if (!link) throw new Refusal("not_found", "There is no such invitation.");
    requireRank(scope, link.role);
    await deleteInvitations(platform, transaction, scope, [link]);
  });
}

export async function readInvitation(
  platform: Platform,
  token: string,
): Promise<Invitee & { link: Link; tenantId: number; tenant: string; hasAccount: boolean }> {
  const { prisma } = platform;
  const link = await findLink(platform, "invitation", token);
  const { id, name } = await prisma.tenant.findUniqueOrThrow({ where: { id: link.tenantId as number } });
  const hasAccount = (await prisma.user.count({ where: { email: link.email } })) > 0;
  return { link, email: link.email, role: Role.parse(link.role), tenantId: id, tenant: name, hasAccount };
}

/**
 * With a password, makes the account. An account that exists must be signed in: whoever invited may hold the link too,
 * so the link alone never opens one.
 */
export async function acceptInvitation(
  platform: Platform,
  token: string,
  by: { password: string } | Person,
): Promise<{ tenant: string }> {
  const { link, email, role, tenantId, tenant } = await readInvitation(platform, token);
  if ("email" in by && by.email !== email) {
    throw new Refusal("forbidden", `The invitation is for ${email}, and you are signed in as ${by.email}.`);
  }
  if ("password" in by && platform.config.oidc?.required) throw providerRequired();
  const passwordHash = "password" in by ? await hashPassword(by.password) : "";
  await platform.prisma.$transaction(async (transaction) => {
    // The tenant's lock comes first, as in a withdrawal, so that only one of the two happens.
    await advanceSettingsVersion(transaction, tenantId);
    await useUpLink(transaction, link);
    const person = "email" in by ? by : await createPerson(transaction, { email, passwordHash });
    await addMember(platform, transaction, Scope.ofMember(tenantId, person, role), person, role);
    if (link.mailed) await transaction.user.update({ where: { id: person.id }, data: { emailVerified: true } });
  });
  if ("password" in by && !link.mailed) offerVerification(platform, email);
  return { tenant };
}

import { Refusal } from "../../platform/errors.ts";
import type { Link } from "../../platform/generated/client.ts";
import { sendMail } from "../../platform/mail.ts";
import type { Platform } from "../../platform/platform.ts";
import { advanceSettingsVersion } from "../tenants/advance-settings-version.ts";
import { recordAudit } from "../tenants/audit.ts";
import { Role } from "../tenants/grants.ts";
import { Scope } from "../tenants/scope.ts";
import type { Person } from "./create-auth.ts";
import { createPerson } from "./create-person.ts";
import { hashPassword } from "./credentials.ts";
import { limitAttempts } from "./limit-attempts.ts";
import { createLink, findLink, useUpLink } from "./links.ts";
import { addMember, requireRank } from "./members.ts";

interface Invitee {
  email: string;
  role: Role;
}

/** Gives the link. It replaces an earlier invitation to the same address. */
export function createInvitation(platform: Platform, scope: Scope, { email, role }: Invitee): Promise<string> {
  const { tenantId } = scope;
  return platform.prisma.$transaction(async (transaction) => {
    await advanceSettingsVersion(transaction, tenantId);
    requireRank(scope, role, (await transaction.link.findFirst({ where: { tenantId, email } }))?.role ?? null);
    if (await transaction.membership.count({ where: { tenantId, user: { email } } })) {
      throw new Refusal("conflict", `${email} is already a member.`, { field: "email" });
    }
    await transaction.link.deleteMany({ where: { tenantId, email } });
    const record = { action: "invitation.created", subject: email, after: { role } };
    await recordAudit(transaction, scope, platform.clock.now(), record);
    return createLink(platform, transaction, "invitation", { tenantId, email, role, createdBy: scope.actor.id });
  });
}

/** Mails the link. Only if that cannot be done is it given to the one who invites, to pass on. */
export async function invite(platform: Platform, scope: Scope, invitee: Invitee): Promise<{ link: string | null }> {
  await limitAttempts(platform, [[`invitations by ${scope.actor.id}`, 200]]);
  const link = await createInvitation(platform, scope, invitee);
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
    return { link };
  }
}

export async function withdrawInvitation({ prisma, clock }: Platform, scope: Scope, id: string): Promise<void> {
  await prisma.$transaction(async (transaction) => {
    const link = await transaction.link.findUnique({ where: { id, tenantId: scope.tenantId } });
    if (!link) throw new Refusal("not_found", "There is no such invitation.");
    requireRank(scope, link.role);
    await useUpLink(transaction, link);
    const record = { action: "invitation.withdrawn", subject: link.email, before: { role: link.role } };
    await recordAudit(transaction, scope, clock.now(), record);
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
  const passwordHash = "password" in by ? await hashPassword(by.password) : "";
  await platform.prisma.$transaction(async (transaction) => {
    await useUpLink(transaction, link);
    const person = "email" in by ? by : await createPerson(transaction, { email, passwordHash });
    await addMember(platform, transaction, Scope.ofMember(tenantId, person, role), person, role);
  });
  return { tenant };
}

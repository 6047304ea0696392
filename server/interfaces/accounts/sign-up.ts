import type { SettingsHost } from "../../catalog/change-settings.ts";
import { createPerson } from "../../identity/accounts/create-person.ts";
import { hashPassword } from "../../identity/accounts/credentials.ts";
import { limitAttempts, networkOf } from "../../identity/accounts/limit-attempts.ts";
import { createLink, findLink } from "../../identity/accounts/links.ts";
import { providerRequired } from "../../identity/single-sign-on/reach.ts";
import { Refusal } from "../../platform/errors.ts";
import { sendMail } from "../../platform/mail.ts";
import type { Platform } from "../../platform/platform.ts";
import { createOwnTenant, type NewAccount } from "./set-up.ts";

async function admitSignUp(platform: Platform, address: string): Promise<void> {
  const { openSignUp, oidc } = platform.config;
  if (!openSignUp) throw new Refusal("forbidden", "Sign-up is by invitation. Ask an admin of your team.");
  if (oidc?.required) throw providerRequired();
  await limitAttempts(platform, [[`sign-up from ${networkOf(address)}`, 20]]);
}

async function mailSignUpLink(platform: Platform, email: string): Promise<void> {
  const { prisma, config } = platform;
  const text = (await prisma.user.count({ where: { email } }))
    ? `This address has an account already. Sign in, or reset your password, at ${config.publicUrl}/sign-in`
    : `Make your account here:\n\n${await createLink(platform, prisma, "sign-up", { email, mailed: true })}\n\nThe link works once, for a day.`;
  await sendMail(platform, {
    to: email,
    subject: "Your Signalbox account",
    text: `${text}\n\nIf you did not ask for this, do nothing.\n`,
  });
}

/** Neither the answer nor the time that it takes says whether the account exists. */
export async function requestSignUp(platform: Platform, email: string, address: string): Promise<void> {
  await admitSignUp(platform, address);
  if (!platform.config.smtpUrl) throw new Refusal("conflict", "This installation sends no mail. Sign up without it.");
  await limitAttempts(platform, [[`sign-up of ${email}`, 5]]);
  platform.activity
    .track(mailSignUpLink(platform, email))
    .catch((error: unknown) => platform.log.warn({ err: error }, "a link to sign up could not be mailed"));
}

/** Where mail is set up it takes the mailed link, so that nobody can make an account with another's address. */
export async function signUp(
  host: SettingsHost,
  { email, password, tenant, token }: NewAccount & { token?: string },
  address: string,
): Promise<void> {
  await admitSignUp(host, address);
  const emailVerified = token !== undefined && (await findLink(host, "sign-up", token)).email === email;
  if (host.config.smtpUrl && !emailVerified)
    throw new Refusal("forbidden", `Sign up by the link that is mailed to ${email}.`, { field: "email" });
  const person = await createPerson(host.prisma, { email, emailVerified, passwordHash: await hashPassword(password) });
  try {
    await createOwnTenant(host, person, tenant);
  } catch (error) {
    await host.prisma.user.delete({ where: { id: person.id } });
    throw error;
  }
  // Only now, so that the link still works after a tenant's name was refused.
  await host.prisma.link.deleteMany({ where: { purpose: "sign-up", email } });
}

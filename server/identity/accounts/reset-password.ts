import { Refusal } from "../../platform/errors.ts";
import type { Prisma, User } from "../../platform/generated/client.ts";
import { sendMail } from "../../platform/mail.ts";
import type { Platform } from "../../platform/platform.ts";
import { hashPassword } from "./credentials.ts";
import { limitAttempts, networkOf } from "./limit-attempts.ts";
import { createLink, findLink, useUpLink } from "./links.ts";
import { liftSignInLimits } from "./sign-in-limits.ts";

export async function findPerson({ prisma }: Platform, email: string): Promise<User> {
  const person = await prisma.user.findUnique({ where: { email } });
  if (!person) throw new Refusal("not_found", `There is no account for ${email}.`);
  return person;
}

async function mailResetLink(platform: Platform, email: string): Promise<void> {
  if ((await platform.prisma.user.count({ where: { email } })) === 0) return;
  const link = await createLink(platform, platform.prisma, "reset-password", { email, mailed: true });
  await sendMail(platform, {
    to: email,
    subject: "Reset your Signalbox password",
    text: `Choose a new password here:\n\n${link}\n\nThe link works once, for an hour. If you did not ask for it, do nothing.\n`,
  });
}

/** Neither the answer nor the time that it takes says whether the account exists. */
export async function requestPasswordReset(platform: Platform, email: string, address: string): Promise<void> {
  if (!platform.config.smtpUrl) {
    throw new Refusal("conflict", "This installation sends no mail. Ask its operator to reset your password.");
  }
  await limitAttempts(platform, [
    [`reset from ${networkOf(address)}`, 30],
    [`reset of ${email}`, 5],
  ]);
  platform.activity
    .track(mailResetLink(platform, email))
    .catch((error: unknown) => platform.log.warn({ err: error }, "a password reset could not be mailed"));
}

/**
 * Call it when the password changes. It ends the account's reset links, and the sign-ins that passed the old password
 * and wait for a code.
 */
export async function endOtherWaysIn(
  database: Prisma.TransactionClient,
  { id, email }: Pick<User, "id" | "email">,
): Promise<void> {
  await database.link.deleteMany({ where: { email, purpose: "reset-password" } });
  await database.verification.deleteMany({ where: { value: id } });
}

/** Ends every session of the account, and lets its owner in again. Two-factor stays on. */
export async function resetPassword(
  platform: Platform,
  { token, password }: { token: string; password: string },
  address: string,
): Promise<void> {
  const link = await findLink(platform, "reset-password", token);
  const person = await findPerson(platform, link.email);
  const where = { userId: person.id };
  const hash = await hashPassword(password);
  await platform.prisma.$transaction(async (transaction) => {
    await useUpLink(transaction, link);
    await endOtherWaysIn(transaction, person);
    await transaction.account.updateMany({ where, data: { password: hash } });
    await transaction.session.deleteMany({ where });
    if (link.mailed) await transaction.user.update({ where: { id: person.id }, data: { emailVerified: true } });
    // The count of wrong codes stays, so the next one locks again: the mailbox alone must not buy ten more guesses.
    await transaction.twoFactor.updateMany({ where, data: { lockedUntil: null } });
  });
  await liftSignInLimits(platform, address, person.email);
}

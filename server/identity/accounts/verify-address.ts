import { Refusal } from "../../platform/errors.ts";
import { sendMail } from "../../platform/mail.ts";
import type { Platform } from "../../platform/platform.ts";
import type { Person } from "./create-auth.ts";
import { limitAttempts } from "./limit-attempts.ts";
import { createLink, findLink, useUpLink } from "./links.ts";

async function mailLink(platform: Platform, email: string): Promise<void> {
  const link = await createLink(platform, platform.prisma, "verify-address", { email, mailed: true });
  await sendMail(platform, {
    to: email,
    subject: "Verify your address for Signalbox",
    text: `Open this link to verify your address:\n\n${link}\n\nThe link works once, for a day. If you have no account there, do nothing.\n`,
  });
}

/** For a new account whose link did not come by mail. If this fails, its holder can ask again. */
export function offerVerification(platform: Platform, email: string): void {
  if (!platform.config.smtpUrl) return;
  platform.activity
    .track(mailLink(platform, email))
    .catch((error: unknown) => platform.log.warn({ err: error }, "a link to verify an address could not be mailed"));
}

export async function requestVerification(platform: Platform, { email }: Person): Promise<void> {
  if (!platform.config.smtpUrl) throw new Refusal("conflict", "This installation sends no mail.");
  await limitAttempts(platform, [[`verification of ${email}`, 5]]);
  await mailLink(platform, email).catch((error: unknown) => {
    platform.log.warn({ err: error }, "a link to verify an address could not be mailed");
    throw new Refusal("unavailable", "The mail server did not take the mail. The cause is in Signalbox's log.");
  });
}

/** It takes the session as well as the link. Otherwise a click could verify an account that a stranger had made. */
export async function verifyAddress(platform: Platform, { id, email }: Person, token: string): Promise<void> {
  const link = await findLink(platform, "verify-address", token);
  if (link.email !== email)
    throw new Refusal("forbidden", `The link is for ${link.email}, and you are signed in as ${email}.`);
  await platform.prisma.$transaction(async (transaction) => {
    await useUpLink(transaction, link);
    await transaction.user.update({ where: { id }, data: { emailVerified: true } });
  });
}

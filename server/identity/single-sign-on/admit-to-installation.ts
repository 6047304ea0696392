import { Refusal } from "../../platform/errors.ts";
import type { Prisma, User } from "../../platform/generated/client.ts";
import type { Platform } from "../../platform/platform.ts";
import { createPerson } from "../accounts/create-person.ts";
import { type Arrival, connectIdentity, hasAnotherSubject, identityIdOf, signInFirst } from "./identities.ts";
import { isInDomains, verifiedAddress } from "./verified-address.ts";

async function newAccount(
  { config, clock }: Platform,
  transaction: Prisma.TransactionClient,
  email: string,
): Promise<User> {
  const domains = config.oidc?.domains ?? [];
  const invitations = { purpose: "invitation", email, expiresAt: { gt: new Date(clock.now()) } };
  if (!domains.includes("*") && !isInDomains(email, domains) && !(await transaction.link.count({ where: invitations })))
    throw new Refusal("forbidden", `${email} is not in a domain that gets an account here. Ask for an invitation.`);
  return createPerson(transaction, { email });
}

async function requireJoinable(transaction: Prisma.TransactionClient, arrival: Arrival, account: User): Promise<void> {
  const { id, email } = account;
  if (arrival.signedIn?.id === id) return;
  // Somebody else may have made the account, and would keep its password.
  if (!account.emailVerified) throw signInFirst(`There is an account for ${email}, whose address is not verified.`);
  if (account.twoFactorEnabled) throw signInFirst(`The account of ${email} has two-factor authentication.`);
  if (await hasAnotherSubject(transaction, arrival, id))
    throw signInFirst(`The account of ${email} is connected to another user of the provider.`);
}

/** Finds or makes the account of somebody who comes from the installation's provider, and gives its id. */
export async function admitToInstallation(
  platform: Platform,
  transaction: Prisma.TransactionClient,
  arrival: Arrival,
): Promise<string> {
  const known = await transaction.signOnIdentity.findUnique({ where: { id: identityIdOf(arrival) } });
  if (known) return known.userId;
  const email = verifiedAddress(arrival.provider, arrival.claims);
  const account = await transaction.user.findUnique({ where: { email } });
  if (account) await requireJoinable(transaction, arrival, account);
  const { id } = account ?? (await newAccount(platform, transaction, email));
  await transaction.user.update({ where: { id }, data: { emailVerified: true } });
  await connectIdentity(transaction, arrival, id);
  return id;
}

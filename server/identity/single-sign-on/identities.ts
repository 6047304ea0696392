import { Refusal } from "../../platform/errors.ts";
import type { Prisma } from "../../platform/generated/client.ts";
import { digestOf } from "../../platform/secrets.ts";
import type { Person } from "../accounts/create-auth.ts";
import type { Claims } from "./code-flow.ts";
import type { Provider } from "./provider.ts";

/** Somebody who has come back from a provider with a valid ID token. */
export interface Arrival {
  provider: Provider;
  claims: Claims;
  /** The account that the same browser is signed in to, unless that was through a tenant's provider. */
  signedIn: Person | undefined;
}

export function identityIdOf({ provider, claims }: Arrival): string {
  return digestOf(JSON.stringify([provider.tenantId, provider.issuer, provider.clientId, claims.sub]));
}

/** From now on the subject signs in as this person, in place of any that did before. */
export async function connectIdentity(
  transaction: Prisma.TransactionClient,
  arrival: Arrival,
  userId: string,
): Promise<void> {
  const { tenantId, issuer, clientId } = arrival.provider;
  const id = identityIdOf(arrival);
  await transaction.signOnIdentity.deleteMany({ where: { OR: [{ id }, { userId, tenantId }] } });
  await transaction.signOnIdentity.create({ data: { id, userId, tenantId, issuer, clientId } });
}

/** Whether the person is known by another subject, as when an address has been given to somebody new. */
export async function hasAnotherSubject(
  transaction: Prisma.TransactionClient,
  { provider: { tenantId, issuer, clientId } }: Arrival,
  userId: string,
): Promise<boolean> {
  return (await transaction.signOnIdentity.count({ where: { userId, tenantId, issuer, clientId } })) > 0;
}

/** Its `field` has the sign-in page ask for the password, and then go through the provider again. */
export function signInFirst(cause: string): Refusal {
  return new Refusal("forbidden", `${cause} Sign in to it once, and it will be connected to the provider.`, {
    field: "password",
  });
}

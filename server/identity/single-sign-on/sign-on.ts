import { Refusal } from "../../platform/errors.ts";
import { randomSecret } from "../../platform/secrets.ts";
import { authOf } from "../accounts/auth-of.ts";
import type { Person } from "../accounts/create-auth.ts";
import { admitToInstallation } from "./admit-to-installation.ts";
import { admitToTenant } from "./admit-to-tenant.ts";
import type { Attempt } from "./auth-plugin.ts";
import { authorizationUrl, claimsOf, proofsOf } from "./code-flow.ts";
import { identityIdOf } from "./identities.ts";
import { findProvider, isSameClient, type Provider, providerChanged, type SignOnHost } from "./provider.ts";
import { providerRequired, reachOf, SIGN_ON_MS } from "./reach.ts";

/** The account that the browser has shown to be its own, and to which this provider may therefore be connected. */
async function accountOf(
  host: SignOnHost,
  provider: Provider,
  person: Person | undefined,
): Promise<Person | undefined> {
  const kind = person && (await reachOf(host, person)).kind;
  if (kind === "account" || (kind === "connecting" && provider.tenantId === null)) return person;
  if (provider.tenantId !== null && host.config.oidc?.required) throw providerRequired();
  return undefined;
}

/** Gives the provider's address, and the cookies with which to send the browser there. */
export async function beginSignOn(
  host: SignOnHost,
  cookie: string,
  { tenant, next, keepAccount }: { tenant?: string; next: string; keepAccount: boolean },
): Promise<{ url: string; cookies: string[] }> {
  const auth = await authOf(host);
  const provider = await findProvider(host, tenant);
  const account = await accountOf(host, provider, await auth.personOf(cookie));
  const secret = randomSecret("sbo");
  const url = await authorizationUrl(host, provider, secret);
  const { tenantId, issuer, clientId } = provider;
  const attempt = { tenant, tenantId, issuer, clientId, next, personId: keepAccount ? account?.id : undefined };
  const { headers } = await auth.signOn.keepAttempt({ body: { secret, attempt }, returnHeaders: true });
  return { url, cookies: headers.getSetCookie() };
}

/** A request to a provider's redirect URI. */
export interface Callback {
  cookie: string;
  /** The end of the URI, which the installation's does not have. */
  tenantId: string | undefined;
  answer: URLSearchParams;
}

/** Gives the cookies of the session, if it is a new one. */
export async function finishSignOn(
  host: SignOnHost,
  { secret, attempt }: { secret: string; attempt: Attempt },
  { cookie, tenantId: calledAt, answer }: Callback,
): Promise<string[]> {
  const { prisma, clock } = host;
  if (answer.get("state") !== proofsOf(secret).state)
    throw new Refusal("forbidden", "The provider's answer is not for this browser's latest sign-in. Try again.");
  if (calledAt !== attempt.tenantId?.toString())
    throw new Refusal("forbidden", "The answer came from another provider than the one that was asked.");
  const provider = await findProvider(host, attempt.tenant);
  const { tenantId } = provider;
  if (tenantId !== attempt.tenantId || !isSameClient(provider, attempt)) throw providerChanged();
  const claims = await claimsOf(host, provider, secret, answer);

  const auth = await authOf(host);
  const before = await auth.personOf(cookie);
  const signedIn = await accountOf(host, provider, before);
  const arrival = { provider, claims, signedIn };
  const userId = await prisma.$transaction(async (transaction) => {
    const admitted = await (tenantId === null
      ? admitToInstallation(host, transaction, arrival)
      : admitToTenant(host, transaction, tenantId, arrival));
    // Where the installation requires its own provider, a tenant's can only add to a session of that one's.
    const expected = tenantId !== null && host.config.oidc?.required ? signedIn?.id : attempt.personId;
    if (expected && admitted !== expected) {
      const who = signedIn?.email ?? "the account that began this sign-in";
      throw new Refusal("forbidden", `The provider signed in somebody other than ${who}. Change your user there.`);
    }
    return admitted;
  });

  const identityId = identityIdOf(arrival);
  if (tenantId !== null && signedIn?.id === userId) {
    // They are signed in to their account already. The session is kept, with its other tenants, and gets a pass for
    // this one.
    const pass = { sessionId: signedIn.session.id, identityId };
    const expiresAt = new Date(clock.now() + SIGN_ON_MS);
    await prisma.signOnPass.upsert({
      where: { sessionId_identityId: pass },
      create: { ...pass, expiresAt },
      update: { expiresAt },
    });
    return [];
  }
  if (before) await prisma.session.deleteMany({ where: { id: before.session.id } });
  const { headers } = await auth.signOn.openSession({
    body: { userId, identityId, now: clock.now() },
    headers: new Headers(),
    returnHeaders: true,
  });
  return headers.getSetCookie();
}

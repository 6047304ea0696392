import { invalidField, Refusal } from "../../platform/errors.ts";
import type { Prisma, SignOnProvider } from "../../platform/generated/client.ts";
import type { Platform } from "../../platform/platform.ts";
import { randomId } from "../../platform/secrets.ts";
import type { SignedIn } from "../accounts/sessions.ts";
import { recordAudit } from "../tenants/audit.ts";
import { lockTenant } from "../tenants/lock-tenant.ts";
import type { Scope } from "../tenants/scope.ts";
import { checkProvider } from "./code-flow.ts";
import { isSameClient, type SignOnHost, tenantProvider } from "./provider.ts";
import { type ProviderSettings, ShownSettings } from "./provider-settings.ts";
import { hasPassed } from "./reach.ts";

/** Refuses a change that is based on other settings than those that are stored. */
async function storedAt(
  database: Prisma.TransactionClient,
  { tenantId }: Scope,
  version: string | null,
): Promise<SignOnProvider | null> {
  const stored = await database.signOnProvider.findUnique({ where: { tenantId } });
  if ((stored?.version ?? null) === version) return stored;
  throw new Refusal("precondition_failed", "Single sign-on has been changed since you read it. Nothing was done.");
}

/** Makes one change under the tenant's lock, and audits it. `write` gives the provider as it then is. */
function change(
  { prisma, clock }: Platform,
  scope: Scope,
  version: string | null,
  write: (transaction: Prisma.TransactionClient, before: SignOnProvider | null) => Promise<SignOnProvider | null>,
): Promise<void> {
  return prisma.$transaction(async (transaction) => {
    await lockTenant(transaction, scope);
    const before = await storedAt(transaction, scope, version);
    const after = await write(transaction, before);
    const secretChanged = before && after && before.sealed !== after.sealed ? true : undefined;
    await recordAudit(transaction, scope, clock.now(), {
      action: `singleSignOn.${before && after ? "updated" : after ? "created" : "deleted"}`,
      subject: (after ?? before)?.issuer ?? "",
      before: before ? ShownSettings.parse(before) : undefined,
      after: after ? { ...ShownSettings.parse(after), secretChanged } : undefined,
    });
  });
}

function noProvider(): Refusal {
  return new Refusal("not_found", "This tenant has no single sign-on.");
}

/** Giving up a provider ends all that came through it, so the owner who does it must have another way in. */
function requireWayIn({ required }: SignOnProvider, owner: SignedIn): void {
  const what = "remove the provider, or change its issuer or client ID";
  if (required) throw new Refusal("conflict", `Stop requiring single sign-on before you ${what}.`);
  if (owner.onlyTenantId !== undefined)
    throw new Refusal("conflict", `Sign in to your own account to ${what}. Otherwise you would lock yourself out.`);
}

export async function saveProvider(
  host: SignOnHost,
  scope: Scope,
  owner: SignedIn,
  { version, clientSecret, ...settings }: ProviderSettings,
): Promise<void> {
  const { tenantId } = scope;
  // At a provider such as Google, anybody in the world has a verified address.
  if (settings.defaultRole && settings.domains.length === 0)
    throw invalidField("domains", "must name at least one domain, whose addresses get the default role");
  const before = await storedAt(host.prisma, scope, version);
  const kept = isSameClient(settings, before) ? before : null;
  if (before && !kept) requireWayIn(before, owner);
  // The stored secret is never sent to another issuer, where an owner could read it.
  const sealed = clientSecret === undefined ? kept?.sealed : host.vault.seal(clientSecret);
  if (!sealed) throw invalidField("clientSecret", "is needed for a new issuer or client ID");
  if (clientSecret !== undefined) {
    const tenant = await host.prisma.tenant.findUniqueOrThrow({ where: { id: tenantId } });
    await checkProvider(host, tenantProvider(host, tenant, { ...settings, sealed }));
  }
  await change(host, scope, version, async ({ signOnProvider }) => {
    const data = { ...settings, version: randomId("ver") };
    const newSecret = clientSecret === undefined ? {} : { sealed, lastSignInAt: null };
    if (kept) return signOnProvider.update({ where: { tenantId }, data: { ...data, ...newSecret } });
    // With the row go the old provider's identities and sessions.
    await signOnProvider.deleteMany({ where: { tenantId } });
    return signOnProvider.create({ data: { ...data, tenantId, sealed } });
  });
}

export function removeProvider(
  platform: Platform,
  scope: Scope,
  owner: SignedIn,
  version: string | null,
): Promise<void> {
  return change(platform, scope, version, async ({ signOnProvider }, before) => {
    if (!before) throw noProvider();
    requireWayIn(before, owner);
    await signOnProvider.delete({ where: { tenantId: scope.tenantId } });
    return null;
  });
}

/** Only an owner who has just been through the provider, with its present secret, can require it. */
export async function requireProvider(
  platform: Platform,
  scope: Scope,
  owner: SignedIn,
  version: string | null,
): Promise<void> {
  const { tenantId } = scope;
  const passed = await hasPassed(platform, owner, tenantId);
  await change(platform, scope, version, ({ signOnProvider }, before) => {
    if (!before) throw noProvider();
    if (!passed || !before.lastSignInAt)
      throw new Refusal("conflict", "Sign in through the provider first, so that requiring it cannot lock you out.");
    return signOnProvider.update({ where: { tenantId }, data: { required: true, version: randomId("ver") } });
  });
}

export function stopRequiringProvider(platform: Platform, scope: Scope, version: string | null): Promise<void> {
  return change(platform, scope, version, ({ signOnProvider }, before) => {
    if (!before) throw noProvider();
    const data = { required: false, version: randomId("ver") };
    return signOnProvider.update({ where: { tenantId: scope.tenantId }, data });
  });
}

import { Refusal } from "../../platform/errors.ts";
import type { Platform } from "../../platform/platform.ts";
import type { Person } from "../accounts/create-auth.ts";
import { isSameClient } from "./provider.ts";

/** A working day. Somebody whom the provider has turned off keeps their access no longer than this. */
export const SIGN_ON_MS = 12 * 3_600_000;

/** What a session is good for, which depends on how it was opened and on the settings of this moment. */
export type Reach =
  | { kind: "account" }
  /** It was opened by this tenant's provider. */
  | { kind: "tenant"; tenantId: number }
  /** A password, where the installation requires its provider. It only lets that provider be connected. */
  | { kind: "connecting" }
  | { kind: "ended" };

export async function reachOf({ config: { oidc }, prisma, clock }: Platform, { session }: Person): Promise<Reach> {
  if (!session.identityId) return { kind: oidc?.required ? "connecting" : "account" };
  const identity = await prisma.signOnIdentity.findUnique({ where: { id: session.identityId } });
  // This goes by the session's age and not by its expiry, which Better Auth extends when two-factor is turned on or
  // off.
  if (!identity || clock.now() >= session.createdAt.getTime() + SIGN_ON_MS) return { kind: "ended" };
  if (identity.tenantId === null) return { kind: isSameClient(identity, oidc) ? "account" : "ended" };
  // Where the installation requires its provider, a tenant's opens no session. Otherwise an owner could keep a way in
  // through a provider of their own.
  return oidc?.required ? { kind: "ended" } : { kind: "tenant", tenantId: identity.tenantId };
}

/** Whether the session has lately been through the tenant's provider. */
export async function hasPassed({ prisma, clock }: Platform, { session }: Person, tenantId: number): Promise<boolean> {
  const opened = { sessions: { some: { id: session.id } } };
  const passed = { passes: { some: { sessionId: session.id, expiresAt: { gt: new Date(clock.now()) } } } };
  return (await prisma.signOnIdentity.count({ where: { tenantId, OR: [opened, passed] } })) > 0;
}

/** Whether the tenant is closed to the session until it has been through the tenant's provider. */
export async function needsSignOn(
  platform: Platform,
  person: Person,
  tenant: { id: number; signOnProvider: { required: boolean } | null },
): Promise<boolean> {
  return tenant.signOnProvider?.required === true && !(await hasPassed(platform, person, tenant.id));
}

export function onlyOneTenant(): Refusal {
  return new Refusal(
    "forbidden",
    "You signed in through a tenant's provider, which opens that tenant and nothing else. Sign in to your own account for this.",
  );
}

export function providerRequired(): Refusal {
  return new Refusal("forbidden", "This installation requires its single sign-on. Continue with that first.");
}

import type { FastifyRequest } from "fastify";
import { Refusal } from "../../platform/errors.ts";
import type { Platform } from "../../platform/platform.ts";
import { needsSignOn, onlyOneTenant, reachOf } from "../single-sign-on/reach.ts";
import { Role } from "../tenants/grants.ts";
import { Scope } from "../tenants/scope.ts";
import { authOf } from "./auth-of.ts";
import type { Person } from "./create-auth.ts";

/** A browser sends cookies with a request that another site starts, but it cannot hide which site that was. */
export function requireOwnOrigin({ config }: Platform, { method, headers }: FastifyRequest): void {
  if (method === "GET" || method === "HEAD") return;
  const origin = URL.parse(headers.origin ?? "");
  const own = new URL(config.publicUrl);
  if (origin?.origin === own.origin || (origin?.protocol === own.protocol && origin.host === headers.host)) return;
  throw new Refusal(
    "forbidden",
    `The request's Origin header is not ${own.origin}. Open that address, or correct SIGNALBOX_PUBLIC_URL.`,
  );
}

export interface SignedIn extends Person {
  /** Set if this tenant's provider opened the session. It then reaches no other, nor the account itself. */
  onlyTenantId: number | undefined;
}

/** Refuses a session that the settings no longer allow. */
export async function admitSession(platform: Platform, person: Person): Promise<SignedIn> {
  const reach = await reachOf(platform, person);
  if (reach.kind === "account") return { ...person, onlyTenantId: undefined };
  if (reach.kind === "tenant") return { ...person, operator: false, onlyTenantId: reach.tenantId };
  const cause = reach.kind === "ended" ? "Your session has ended." : "This installation requires its single sign-on.";
  throw new Refusal("unauthenticated", `${cause} Sign in again.`);
}

export function requireWholeAccount({ onlyTenantId }: SignedIn): void {
  if (onlyTenantId !== undefined) throw onlyOneTenant();
}

export async function signedInPerson(platform: Platform, request: FastifyRequest): Promise<SignedIn> {
  const { cookie, authorization } = request.headers;
  if (authorization) throw new Refusal("forbidden", "Only a person who is signed in can do this, not an API token.");
  const person = cookie ? await (await authOf(platform)).personOf(cookie) : undefined;
  if (!person) {
    // The dashboard sends this header, and advice about tokens would be of no use on its pages.
    const advice = request.headers["signalbox-tenant"]
      ? "You are not signed in, or your session has ended. Sign in again."
      : "Sign in, or send an API token as `Authorization: Bearer TOKEN`.";
    throw new Refusal("unauthenticated", advice);
  }
  requireOwnOrigin(platform, request);
  return admitSession(platform, person);
}

/** The session holds no tenant: each request names its own, so that two tabs never share one. */
function namedTenant({ headers, query }: FastifyRequest): string | undefined {
  const parameters = query as { tenant?: unknown };
  const named = headers["signalbox-tenant"] ?? parameters.tenant;
  // It is no part of a procedure's input.
  delete parameters.tenant;
  return named === undefined ? undefined : String(named);
}

export async function memberScope(platform: Platform, request: FastifyRequest, person: SignedIn): Promise<Scope> {
  const name = namedTenant(request);
  if (name?.includes("\0")) throw new Refusal("invalid_request", "A tenant's name cannot hold NUL.");
  const [membership, another] = await platform.prisma.membership.findMany({
    where: { userId: person.id, tenantId: person.onlyTenantId, tenant: { name } },
    include: { tenant: { select: { id: true, name: true, signOnProvider: { select: { required: true } } } } },
    take: 2,
  });
  if (!membership && person.onlyTenantId !== undefined && name) {
    // The same words whether or not they are a member there, which their provider has no right to learn.
    throw new Refusal("forbidden", `The provider that you signed in through gives you no access to "${name}".`);
  }
  if (!membership) throw new Refusal("forbidden", `You are not a member of ${name ? `"${name}"` : "any tenant"}.`);
  if (another) {
    throw new Refusal("invalid_request", "You are in several tenants. Name one with `?tenant=` or `Signalbox-Tenant`.");
  }
  if (await needsSignOn(platform, person, membership.tenant))
    throw new Refusal(
      "forbidden",
      `"${membership.tenant.name}" requires its single sign-on. Continue with that first.`,
    );
  return Scope.ofMember(membership.tenantId, person, Role.parse(membership.role));
}

import type { FastifyRequest } from "fastify";
import { Refusal } from "../../platform/errors.ts";
import type { Platform } from "../../platform/platform.ts";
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

export async function signedInPerson(platform: Platform, request: FastifyRequest): Promise<Person> {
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
  return person;
}

/** The session holds no tenant: each request names its own, so that two tabs never share one. */
function namedTenant({ headers, query }: FastifyRequest): string | undefined {
  const parameters = query as { tenant?: unknown };
  const named = headers["signalbox-tenant"] ?? parameters.tenant;
  // It is no part of a procedure's input.
  delete parameters.tenant;
  return named === undefined ? undefined : String(named);
}

export async function memberScope({ prisma }: Platform, request: FastifyRequest, person: Person): Promise<Scope> {
  const name = namedTenant(request);
  if (name?.includes("\0")) throw new Refusal("invalid_request", "A tenant's name cannot hold NUL.");
  const [membership, another] = await prisma.membership.findMany({
    where: { userId: person.id, tenant: { name } },
    take: 2,
  });
  if (!membership) throw new Refusal("forbidden", `You are not a member of ${name ? `"${name}"` : "any tenant"}.`);
  if (another) {
    throw new Refusal("invalid_request", "You are in several tenants. Name one with `?tenant=` or `Signalbox-Tenant`.");
  }
  return Scope.ofMember(membership.tenantId, person, Role.parse(membership.role));
}

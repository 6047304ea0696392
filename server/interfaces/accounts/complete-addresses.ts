import type { FastifyInstance, FastifyRequest } from "fastify";
import { inTenant, lacksTenant, outerPaths } from "../../../common/dashboard-paths.ts";
import { signedInPerson } from "../../identity/accounts/sessions.ts";
import { Refusal } from "../../platform/errors.ts";
import type { Platform } from "../../platform/platform.ts";

/** The person's tenant, if they have exactly one. */
async function onlyTenant(platform: Platform, request: FastifyRequest): Promise<string | undefined> {
  const { id: userId, onlyTenantId } = await signedInPerson(platform, request);
  const where = { id: onlyTenantId, memberships: { some: { userId } } };
  const [tenant, another] = await platform.prisma.tenant.findMany({ where, select: { name: true }, take: 2 });
  return another ? undefined : tenant?.name;
}

async function whereTo(platform: Platform, request: FastifyRequest): Promise<string> {
  const url = new URL(request.url, platform.config.publicUrl);
  const named = url.searchParams.get("tenant");
  url.searchParams.delete("tenant");
  // Next.js adds this when it follows a link without loading a new document.
  url.searchParams.delete("_rsc");
  const page = url.pathname + url.search;
  try {
    const tenant = named || (await onlyTenant(platform, request));
    return tenant ? inTenant(tenant, page) : outerPaths.chooseTenant(page);
  } catch (error) {
    // After any other failure the browser goes to the page that asks for a tenant. That meets the same failure, and
    // shows it better than JSON would.
    const signedOut = error instanceof Refusal && error.code === "unauthenticated";
    return signedOut ? outerPaths.signIn(page) : outerPaths.chooseTenant(page);
  }
}

/** Sends a page's address that has no tenant, such as `/` or an old link, to its tenant, or to be asked which. */
export function completeAddresses(http: FastifyInstance, platform: Platform): void {
  // Pages have no routes: Next.js gets whatever no route takes.
  http.addHook("onRequest", (request, reply, done) => {
    if (request.method !== "GET" || !request.is404 || !lacksTenant(request.url)) return done();
    whereTo(platform, request).then((to) => reply.header("cache-control", "no-store").redirect(to), done);
  });
}

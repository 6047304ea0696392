import type { Catalog } from "../../catalog/catalog.ts";
import type { Definition } from "../../catalog/kinds.ts";
import type { Caller } from "../../engine/caller.ts";
import { Role, rolePermissions } from "../../identity/tenants/grants.ts";
import { Scope } from "../../identity/tenants/scope.ts";
import { Refusal } from "../../platform/errors.ts";
import type { PortalLink } from "../../platform/generated/client.ts";
import type { Platform } from "../../platform/platform.ts";
import { digestOf } from "../../platform/secrets.ts";
import type { Services } from "../api/services.ts";
import { forCustomers, linkEnded, PortalRefusal } from "./refusals.ts";

export const TOKEN_PREFIX = "sbxp";
const BEARER = new RegExp(`^bearer +(${TOKEN_PREFIX}_.*)`, "i");

/** A customer's request through a link that works. */
export interface Visit {
  link: PortalLink;
  customer: Definition<"customer">;
  topic: Definition<"queue">;
  catalog: Catalog;
  /** For the operations that the portal calls on the customer's own subscriptions. No route of the tenant's gets it. */
  scope: Scope;
}

export interface Visitor extends Caller<Services>, Visit {}

export function portalTokenIn(authorization = ""): string | undefined {
  return BEARER.exec(authorization)?.[1];
}

export function liveTopic(catalog: Catalog, { topicId }: PortalLink): Definition<"queue"> | undefined {
  const topic = catalog.byId("queue", topicId);
  return topic?.settings.type === "topic" && !topic.deleted ? topic : undefined;
}

/**
 * Whether the member or token that made the link still has the right to. Otherwise somebody who is about to lose their
 * access could keep some of it through links.
 */
export async function makerRemains({ prisma }: Platform, catalog: Catalog, link: PortalLink): Promise<boolean> {
  const { tenantId, tokenId, userId } = link;
  if (!userId) return !tokenId || catalog.tenant.tokenIds.has(tokenId);
  const member = await prisma.membership.findUnique({ where: { tenantId_userId: { tenantId, userId } } });
  return member !== null && rolePermissions[Role.parse(member.role)].includes("manage");
}

/** Nothing is cached, so a link that has ended is refused at once by every process. */
export async function admitVisit(services: Services, authorization: string | undefined): Promise<Visit> {
  const token = portalTokenIn(authorization);
  if (!token)
    throw new PortalRefusal("unauthenticated", "Send a portal link's token as `Authorization: Bearer TOKEN`.");
  const link = await services.prisma.portalLink.findUnique({ where: { digest: digestOf(token) } });
  if (!link || +link.expiresAt <= services.clock.now()) throw linkEnded();
  const catalog = await services.catalogs.fresh(link.tenantId).catch((error: unknown) => {
    throw error instanceof Refusal ? forCustomers(error) : error;
  });
  if (catalog.tenant.suspended || !(await makerRemains(services, catalog, link))) throw linkEnded();
  const customer = catalog.byId("customer", link.customerId);
  const topic = liveTopic(catalog, link);
  if (!customer || customer.deleted || !topic) throw linkEnded();
  return { link, customer, topic, catalog, scope: Scope.ofCustomer(link.tenantId, link.id, customer.name) };
}

import { z } from "zod";
import { withQuery } from "../../../common/dashboard-paths.ts";
import type { Catalog } from "../../catalog/catalog.ts";
import type { Definition, Index } from "../../catalog/kinds.ts";
import { EVENTS_TOPIC, MAIN_MANAGER, Name } from "../../catalog/names.ts";
import { TenantRef } from "../../catalog/refs.ts";
import type { Caller } from "../../engine/caller.ts";
import { recordAudit } from "../../identity/tenants/audit.ts";
import { isoTime, Time } from "../../platform/clock.ts";
import { Refusal } from "../../platform/errors.ts";
import type { PortalLink } from "../../platform/generated/client.ts";
import { digestOf, randomId, randomSecret } from "../../platform/secrets.ts";
import { portalPath } from "./settings.ts";
import { liveTopic, makerRemains, TOKEN_PREFIX } from "./visit.ts";

const HOUR = 3600;
const MOST_LISTED = 100;
const MOST_NAMED = 20;

export const LinkInput = TenantRef.extend({
  expiresInSeconds: z
    .int()
    .min(60)
    .max(7 * 24 * HOUR)
    .default(HOUR),
  readOnly: z.boolean().default(false).describe("The customer can change nothing, send nothing and see no secret."),
  theme: z.enum(["light", "dark"]).optional().describe("To match the page around it. By default, the browser's."),
  topic: Name.optional().describe("Needed only if there are several."),
  manager: Name.optional().describe("Needed only if several managers have a topic of that name."),
});

export const LinkView = z.object({
  id: z.string(),
  topic: z.string(),
  manager: z.string(),
  readOnly: z.boolean(),
  createdAt: Time,
  expiresAt: Time,
});
type LinkView = z.infer<typeof LinkView>;

export const NewLink = LinkView.extend({
  url: z.string().describe("Give it only to the customer. It is shown only in this answer."),
  token: z.string().describe("The same access, for the routes under /v1/portal."),
});

export const Revocation = TenantRef.extend({
  id: z
    .string()
    .regex(/^\w{1,64}$/, "must be a link's id")
    .optional()
    .describe("Only this link. By default, all of the customer's."),
});

const topicsForCustomers: Index<"queue"> = {
  kind: "queue",
  groupsOf: ({ name, settings }) => (settings.type === "topic" && name !== EVENTS_TOPIC ? ["all"] : []),
};

function chooseTopic(catalog: Catalog, { topic, manager }: z.infer<typeof LinkInput>): Definition<"queue"> {
  const all = catalog.where(topicsForCustomers, "all");
  const fitting = all.filter((it) => it.name === (topic ?? it.name) && it.manager === (manager ?? it.manager));
  // As everywhere, a name with no manager means the main one's.
  const chosen = fitting.length === 1 ? fitting[0] : fitting.find((it) => topic && it.manager === MAIN_MANAGER);
  if (chosen) return chosen;
  const names = all
    .slice(0, MOST_NAMED)
    .map((it) => `"${it.name}"${it.manager === MAIN_MANAGER ? "" : ` on the manager "${it.manager}"`}`);
  const more = all.length > MOST_NAMED ? `, and ${all.length - MOST_NAMED} more` : "";
  const choices = all.length > 0 ? `Choose from ${names.join(", ")}${more}.` : "Make one first.";
  if (fitting.length > 1)
    throw new Refusal("invalid_request", `topic: is needed, since there are several. ${choices}`, { field: "topic" });
  const message = `There is no topic ${topic ? `"${topic}" ` : ""}that a customer can subscribe to. ${choices}`;
  throw new Refusal("invalid_reference", message, { field: "topic" });
}

function viewOf({ id, readOnly, createdAt, expiresAt }: PortalLink, { name, manager }: Definition<"queue">): LinkView {
  return { id, topic: name, manager, readOnly, createdAt: isoTime(+createdAt), expiresAt: isoTime(+expiresAt) };
}

/** The token is returned once. It follows a # in the URL, which a browser sends to no server. */
export async function createLink(
  { services: { prisma, clock, config }, scope, catalog }: Caller,
  input: z.infer<typeof LinkInput>,
): Promise<z.infer<typeof NewLink>> {
  const { tenantId, actor } = scope;
  // The link shows the customer's messages to whoever holds it.
  scope.require("peek");
  const customer = catalog.get("customer", input);
  const topic = chooseTopic(catalog, input);
  const token = randomSecret(TOKEN_PREFIX);
  const maker = actor.type === "token" ? await prisma.token.findUnique({ where: { id: actor.id } }) : null;
  const now = clock.now();
  const link: PortalLink = {
    id: randomId("lnk"),
    tenantId,
    customerId: customer.id,
    topicId: topic.id,
    digest: digestOf(token),
    readOnly: input.readOnly,
    tokenId: actor.type === "token" ? actor.id : null,
    userId: actor.type === "user" ? actor.id : null,
    createdAt: new Date(now),
    expiresAt: new Date(Math.min(now + input.expiresInSeconds * 1000, Number(maker?.expiresAt ?? Infinity))),
  };
  const view = viewOf(link, topic);
  const path = await prisma.$transaction(async (transaction) => {
    await transaction.portalLink.create({ data: link });
    await recordAudit(transaction, scope, now, { action: "portalLink.created", subject: customer.name, after: view });
    return portalPath(transaction, tenantId);
  });
  return { ...view, url: `${config.publicUrl}${withQuery(path, { theme: input.theme })}#${token}`, token };
}

/** Those of the newest links that still work. */
export async function listLinks({ services, catalog }: Caller, name: string): Promise<LinkView[]> {
  const { id: customerId, tenantId } = catalog.get("customer", { name });
  const links = await services.prisma.portalLink.findMany({
    where: { tenantId, customerId, expiresAt: { gt: new Date(services.clock.now()) } },
    orderBy: { createdAt: "desc" },
    take: MOST_LISTED,
  });
  const views: LinkView[] = [];
  for (const link of links) {
    const topic = liveTopic(catalog, link);
    if (topic && (await makerRemains(services, catalog, link))) views.push(viewOf(link, topic));
  }
  return views;
}

export function revokeLinks(
  { services: { prisma, clock }, scope, catalog }: Caller,
  { name, id }: z.infer<typeof Revocation>,
): Promise<{ revoked: number }> {
  const { id: customerId, tenantId } = catalog.get("customer", { name });
  const now = clock.now();
  return prisma.$transaction(async (transaction) => {
    const where = { id, tenantId, customerId, expiresAt: { gt: new Date(now) } };
    const { count: revoked } = await transaction.portalLink.deleteMany({ where });
    if (revoked > 0)
      await recordAudit(transaction, scope, now, {
        action: "portalLink.revoked",
        subject: name,
        after: { id, revoked },
      });
    else if (id) throw new Refusal("not_found", `The customer "${name}" has no link "${id}". It may have expired.`);
    return { revoked };
  });
}

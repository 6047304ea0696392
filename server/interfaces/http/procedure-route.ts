import type { FastifyContextConfig, FastifyReply, FastifyRequest } from "fastify";
import type { Context } from "../api/procedures.ts";
import type { Services } from "../api/services.ts";
import { PortalRefusal } from "../portal/refusals.ts";
import { portalTokenIn } from "../portal/visit.ts";
import type { Answer } from "./answer.ts";
import type { BackPressure } from "./back-pressure.ts";
import { contextOf, visitOf } from "./context.ts";

async function tenantShare(services: Services, request: FastifyRequest, reply: FastifyReply): Promise<string> {
  return `${(await contextOf(services, request, reply).authenticate()).tenantId}`;
}

/** For a route that members and tokens call: large bodies and answers count against their tenant's share of memory. */
export function byTenant(services: Services): FastifyContextConfig {
  return { shareOf: (request, reply) => tenantShare(services, request, reply) };
}

/** Enough for the longest list of event types. */
const MAX_CUSTOMER_BYTES = 256 * 1024;

/** For a route that customers call too. Each customer has its own share of memory, and may send no large body. */
export function byTenantOrCustomer(services: Services): FastifyContextConfig {
  return {
    async shareOf(request, reply) {
      const { method, headers } = request;
      if (!portalTokenIn(headers.authorization)) return tenantShare(services, request, reply);
      const { customer } = await visitOf(services, request);
      const small = Number(headers["content-length"]) <= MAX_CUSTOMER_BYTES && !headers["content-encoding"];
      if (method === "GET" || small) return `customer ${customer.id}`;
      throw new PortalRefusal("too_large", "The body is too large. The limit is 256 KiB, sent whole and uncompressed.");
    },
  };
}

export function procedureContext(
  services: Services,
  pressure: BackPressure,
  request: FastifyRequest,
  reply: FastifyReply,
  answer?: Answer,
): Context {
  // A function literal that is assigned to a property goes to the old heap, and would keep the request's body there.
  return {
    ...contextOf(services, request, reply),
    roomForAnswer: (bytes, undo) => pressure.roomForAnswer(reply, bytes, undo),
    carry: answer && ((output) => answer.carry(output)),
  };
}

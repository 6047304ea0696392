import type { FastifyContextConfig, FastifyReply, FastifyRequest } from "fastify";
import type { Context } from "../api/procedures.ts";
import type { Services } from "../api/services.ts";
import type { Answer } from "./answer.ts";
import type { BackPressure } from "./back-pressure.ts";
import { contextOf } from "./context.ts";

/** For a route that members and tokens call: what is large counts against their tenant. */
export function byTenant(services: Services): FastifyContextConfig {
  return {
    shareOf: async (request, reply) => `${(await contextOf(services, request, reply).authenticate()).tenantId}`,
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

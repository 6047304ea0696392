import type { FastifyReply, FastifyRequest } from "fastify";
import type { Context } from "../api/procedures.ts";
import type { Services } from "../api/services.ts";

export function contextOf(services: Services, request: FastifyRequest, reply: FastifyReply): Context {
  return {
    services,
    authenticate: () => services.tokens.authenticate(request.headers.authorization),
    gone() {
      const controller = new AbortController();
      if (reply.raw.closed) controller.abort();
      else reply.raw.once("close", () => reply.raw.writableEnded || controller.abort());
      return controller.signal;
    },
  };
}

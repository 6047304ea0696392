import type { FastifyReply, FastifyRequest } from "fastify";
import { memberScope, signedInPerson } from "../../identity/accounts/sessions.ts";
import type { Scope } from "../../identity/tenants/scope.ts";
import type { Context } from "../api/procedures.ts";
import type { Services } from "../api/services.ts";
import { admitVisit, type Visit } from "../portal/visit.ts";

declare module "fastify" {
  interface FastifyRequest {
    /** Who is asking, once the request has been authenticated. */
    scope: Scope | undefined;
  }
}

/**
 * Cached, since a request is authenticated once before its body is read, and again for each procedure that it calls.
 */
const memberScopes = new WeakMap<FastifyRequest, Promise<Scope>>();
const visits = new WeakMap<FastifyRequest, Promise<Visit>>();

function authenticate(services: Services, request: FastifyRequest): Promise<Scope> {
  const { authorization } = request.headers;
  if (authorization) return services.tokens.authenticate(authorization);
  const scope =
    memberScopes.get(request) ??
    signedInPerson(services, request).then((person) => memberScope(services, request, person));
  memberScopes.set(request, scope);
  return scope;
}

export function visitOf(services: Services, request: FastifyRequest): Promise<Visit> {
  const visit = visits.get(request) ?? admitVisit(services, request.headers.authorization);
  visits.set(request, visit);
  return visit;
}

/** Aborts if the caller hangs up before it has its answer. */
export function hangUpOf({ raw }: FastifyReply): AbortSignal {
  const controller = new AbortController();
  if (raw.closed) controller.abort();
  else raw.once("close", () => raw.writableEnded || controller.abort());
  return controller.signal;
}

export function contextOf(services: Services, request: FastifyRequest, reply: FastifyReply): Context {
  return {
    services,
    async authenticate() {
      request.scope = await authenticate(services, request);
      return request.scope;
    },
    person: () => signedInPerson(services, request),
    visit: () => visitOf(services, request),
    address: () => request.ip,
    gone: () => hangUpOf(reply),
  };
}

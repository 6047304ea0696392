import type { FastifyReply, FastifyRequest } from "fastify";
import type { Catalog } from "../../catalog/catalog.ts";
import { parseAddress } from "../../catalog/names.ts";
import { resolveName } from "../../engine/routing/resolve-name.ts";
import { type Content, NO_OBJECT, type Refused, storable } from "../../history/refusals/refused.ts";
import type { QueueName } from "../../identity/tenants/grants.ts";
import type { Scope } from "../../identity/tenants/scope.ts";
import { INVALID_TOKEN } from "../../identity/tenants/token-cache.ts";
import type { Problem } from "../api/problem.ts";
import type { Services } from "../api/services.ts";
import { BodyStart } from "./body-start.ts";
import { contextOf } from "./context.ts";

/** What a refused request meant to do. */
export interface Attempt {
  kind: Refused["kind"];
  /** For a put: the queue that it named. `name` may be QUEUE@MANAGER. */
  target?: QueueName;
  source?: { tenantId: number; id: number };
  /** Whose credential the request named, if it did so other than by a token. */
  holder?: Holder;
  /** The cause to record, if the tenant may be told more than the caller was. */
  cause?: string;
  /** If this gives no `bodyStart`, the start of the request's own body is used. */
  content(): Content;
}

declare module "fastify" {
  interface FastifyContextConfig {
    /** Describes a refused request, for routes other than the put routes whose refusals are recorded too. */
    attemptOf?(request: FastifyRequest, error: Error, problem: Problem): Attempt | undefined;
  }
}

type Holder = Pick<Scope, "tenantId" | "actor">;
type Parties = Pick<Refused, "sender" | "objectId" | "queue" | "leadsTo">;

const MAX_CAUSE_CHARACTERS = 1000;
/**
 * How many refusals may wait for a query. Each keeps its request in memory and is answered, so nothing else limits
 * them.
 */
const MAX_WAITING = 100;
let waiting = 0;

function partiesOf(catalog: Catalog, { target, source }: Attempt, holder: Holder | undefined): Parties {
  if (holder) {
    const { type, id, name } = holder.actor;
    const sender = { type: type === "user" ? type : "token", id, name } as const;
    if (!target) return { sender, objectId: NO_OBJECT, queue: undefined };
    const queue = parseAddress(target.name, target.manager);
    const objectId = catalog.find("queue", target.name, target.manager)?.id ?? NO_OBJECT;
    // Only a queue that exists is resolved, since a missing one would cause a costly search for near names.
    const route = objectId === NO_OBJECT ? undefined : resolveName(catalog, target.manager, target.name);
    const leadsTo = route?.kind === "route" && route.via.length > 0 ? (route.destination ?? route.queue) : undefined;
    return { sender, objectId, queue, leadsTo };
  }
  const objectId = source?.id ?? NO_OBJECT;
  const found = catalog.byId("source", objectId);
  const sender = { type: "source", id: `${objectId}`, name: found?.name ?? "" } as const;
  return { sender, objectId, queue: found && parseAddress(found.settings.queue, found.manager) };
}

/**
 * Keeps a refused put, or a refused request to a source, if it names a tenant. Every refusal comes through here, from
 * the server's error handler or from tRPC's.
 */
export function noteRefusal(services: Services, reply: FastifyReply, problem: Problem, attempt: Attempt): void {
  const { request } = reply;
  const { tokens, catalogs, refusals, clock, activity, log } = services;
  const findHolder = (): Holder | undefined =>
    attempt.source ? undefined : (attempt.holder ?? request.scope ?? tokens.holderOf(request.headers.authorization));
  const findTenant = (): number | undefined => (attempt.source ?? findHolder())?.tenantId;
  const known = findTenant();
  if (known === undefined && problem.code === "unauthenticated") return;

  const at = Math.floor(clock.now());
  const address = storable(request.ip, 64);
  const start = new BodyStart(request);
  const content = (): Content => {
    const own = { ...attempt.content(), size: start.size };
    if (own.bodyStart === undefined) start.read((bodyStart) => Object.assign(own, { bodyStart }));
    return own;
  };
  const told = problem.detail === INVALID_TOKEN ? "The API token has been revoked." : problem.detail;
  const cause = storable(attempt.cause ?? told, MAX_CAUSE_CHARACTERS) ?? "";
  const record = (): void => {
    const tenantId = findTenant();
    if (tenantId === undefined) return;
    const parties = partiesOf(catalogs.cached(tenantId), attempt, findHolder());
    refusals.record({ tenantId, kind: attempt.kind, ...parties, address, code: problem.code, cause, content }, at);
  };
  const lookUp = async (): Promise<void> => {
    // tRPC can refuse a request before it has asked who sent it.
    if (known === undefined)
      await contextOf(services, request, reply)
        .authenticate()
        .catch(() => undefined);
    const tenantId = findTenant();
    if (tenantId !== undefined) await catalogs.fresh(tenantId).catch(() => undefined);
    waiting--;
    record();
  };
  const ready = known !== undefined && catalogs.cached(known).version >= 0;
  if (ready || waiting >= MAX_WAITING) record();
  else {
    waiting++;
    activity.track(lookUp()).catch((error: unknown) => log.error({ err: error }, "noting a refusal failed"));
  }
}

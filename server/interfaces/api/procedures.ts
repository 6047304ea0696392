import { initTRPC } from "@trpc/server";
import { MAIN_MANAGER } from "../../catalog/names.ts";
import type { RoomForAnswer } from "../../engine/caller.ts";
import { requireWholeAccount, type SignedIn } from "../../identity/accounts/sessions.ts";
import type { Permission, QueuePermission, TokenPermission } from "../../identity/tenants/grants.ts";
import type { Scope } from "../../identity/tenants/scope.ts";
import { Refusal } from "../../platform/errors.ts";
import { spend } from "../portal/limits.ts";
import { forCustomers, linkEnded, PortalRefusal } from "../portal/refusals.ts";
import type { Visit } from "../portal/visit.ts";
import { problemOf } from "./problem.ts";
import type { Services } from "./services.ts";
import type { WrittenOutput } from "./written-output.ts";

export interface Context {
  services: Services;
  /** Refuses a request that has no valid credentials. */
  authenticate(): Promise<Scope>;
  /** Refuses a request that has no session. */
  person(): Promise<SignedIn>;
  /** Set where a request comes over HTTP. Refuses one that has no token of a portal link. */
  visit?(): Promise<Visit>;
  /** The caller's IP address. */
  address(): string;
  /** Aborted when the caller hangs up. */
  gone(): AbortSignal;
  /** Set where a connection carries the answer. */
  roomForAnswer?: RoomForAnswer;
  /** Set where the route can put JSON that is written already into its answer. */
  carry?(output: WrittenOutput): void;
  /** Where one answer carries many queries' outputs: refuses the one that would make it too large. */
  admitOutput?(output: unknown): void;
}

type Method = "GET" | "PUT" | "PATCH" | "POST" | "DELETE";
export type RestRoute = `${Method} /v1/${string}`;
export type PortalRoute = `${Method} /v1/portal${"" | `/${string}`}`;

interface Options {
  /** The operation checks the settings version in its own commit, so no query is spent on that beforehand. */
  commits?: boolean;
  /** The status of success over REST, if not 200. */
  status?: number;
  /** Over REST, a body that is not JSON is the text of this input field. */
  textField?: string;
}

export interface Meta extends Options {
  /** Path parameters, the query and the JSON body together make the input. */
  rest?: RestRoute;
  summary: string;
  description?: string;
  /** It takes the version of the object that it changes. */
  versioned?: boolean;
  permission: Permission | "none";
  /**
   * Where the permission must hold: across the tenant, on the queue that `name` names, or on what the operation touches.
   * With no permission, who may call: any member or token, any session, one that reaches its whole account, an operator,
   * a tenant's customer through a portal link, or anyone at all.
   */
  reach:
    | "tenant"
    | "queue"
    | "checkedByOperation"
    | "member"
    | "session"
    | "person"
    | "operator"
    | "customer"
    | "anyone";
}

const t = initTRPC
  .context<Context>()
  .meta<Meta>()
  .create({
    isDev: false,
    errorFormatter({ shape, error }) {
      const problem = problemOf(error);
      return { ...shape, message: problem.detail, data: { ...shape.data, httpStatus: problem.status, problem } };
    },
  });

export const { router } = t;

/** tRPC's client adds `direction` to the input of every paged query, and strict schemas would refuse it. */
const base = t.procedure.use(async ({ ctx, type, getRawInput, next }) => {
  const input = (await getRawInput()) as { direction?: unknown } | null | undefined;
  if (input?.direction === "forward") delete input.direction;
  const result = await next({ getRawInput: async () => input });
  if (result.ok && type === "query") ctx.admitOutput?.(result.data);
  return result;
});

const authorised = base.use(async ({ ctx, meta, getRawInput, next }) => {
  if (!meta) throw new Refusal("forbidden", "The procedure states no permission.");
  const { permission, reach, commits } = meta;
  const scope = await ctx.authenticate();
  const { catalogs } = ctx.services;
  const catalog = commits ? catalogs.cached(scope.tenantId) : await catalogs.fresh(scope.tenantId);
  if (!commits) catalog.admit(scope);
  if (permission === "none") return next({ ctx: { scope, catalog } });
  if (reach === "tenant") scope.require(permission);
  else if (!scope.allowsSomewhere(permission)) throw scope.refusal(permission);
  if (reach === "queue") {
    const { name, manager = MAIN_MANAGER } = ((await getRawInput()) ?? {}) as { name?: unknown; manager?: unknown };
    // Anything but strings is refused by the input's schema next.
    if (typeof name === "string" && typeof manager === "string") scope.require(permission, { name, manager });
  }
  return next({ ctx: { scope, catalog } });
});

export type Authorised = typeof authorised;

/** Needs the permission across the tenant. */
export function permitted(
  permission: Permission,
  rest: RestRoute | undefined,
  summary: string,
  options?: Options,
): Authorised {
  return authorised.meta({ permission, reach: "tenant", rest, summary, ...options });
}

/** Needs the permission on the queue that the input's `name` and `manager` name. */
export function permittedOnQueue(
  permission: QueuePermission,
  rest: RestRoute,
  summary: string,
  options?: Options,
): Authorised {
  return authorised.meta({ permission, reach: "queue", rest, summary, ...options });
}

/** Needs the permission on some queue. The operation itself must check, or filter by, each queue that it touches. */
export function permittedSomewhere(
  permission: TokenPermission,
  rest: RestRoute,
  summary: string,
  options?: Options,
): Authorised {
  return authorised.meta({ permission, reach: "checkedByOperation", rest, summary, ...options });
}

/** Open to every member and token of the tenant. */
export function forMember(rest: RestRoute | undefined, summary: string): Authorised {
  return authorised.meta({ permission: "none", reach: "member", rest, summary });
}

const personal = base.use(async ({ ctx, meta, next }) => {
  const signedIn = await ctx.person();
  if (meta?.reach !== "session") requireWholeAccount(signedIn);
  if (meta?.reach === "operator" && !signedIn.operator) {
    throw new Refusal("forbidden", "Only an operator of this installation can do this.");
  }
  return next({ ctx: { signedIn } });
});

/** Also takes a session that a tenant's provider opened. The operation itself must keep that to its tenant. */
export function forSession(summary: string): typeof personal {
  return personal.meta({ permission: "none", reach: "session", summary });
}

/** Needs a session that reaches the whole account, and no tenant. */
export function forPerson(summary: string): typeof personal {
  return personal.meta({ permission: "none", reach: "person", summary });
}

export function forOperator(summary: string): typeof personal {
  return personal.meta({ permission: "none", reach: "operator", summary });
}

const visiting = base.use(async ({ ctx, type, next }) => {
  const visit = await ctx.visit?.();
  if (!visit) throw linkEnded();
  await spend({ ...visit, services: ctx.services }, "requests");
  if (type === "mutation" && visit.link.readOnly)
    throw new PortalRefusal("forbidden", "This link is for viewing only.");
  const result = await next({ ctx: visit });
  if (!result.ok && result.error.cause instanceof Refusal) throw forCustomers(result.error.cause);
  return result;
});

/** Needs a portal link's token, and takes no other. A read-only link cannot call a mutation. */
export function forCustomer(
  rest: PortalRoute,
  summary: string,
  options?: Pick<Meta, "status" | "versioned">,
): typeof visiting {
  const description = "For a tenant's customer: it takes the token of a portal link, and no API token.";
  return visiting.meta({ permission: "none", reach: "customer", rest, summary, description, ...options });
}

/** Needs no credentials. */
export function forAnyone(summary: string): typeof t.procedure {
  return t.procedure.meta({ permission: "none", reach: "anyone", summary });
}

import { isAccessKeyId } from "../../../common/access-key-id.ts";
import { Refusal } from "../../platform/errors.ts";
import { type Grant, type Permission, patternCovers, type QueueName, type Role, rolePermissions } from "./grants.ts";

export interface Actor {
  /** An access key acts as a token. */
  type: "user" | "token" | "system" | "customer";
  id: string;
  name: string;
  /** Of a token: the address of the person who made it or the first token of its chain, or "operator". */
  createdBy?: string;
}

interface Allowance {
  queues: string;
  permissions: readonly Permission[];
}

/** Who is acting, in which tenant, with what permissions. Operations require one, and only authorisation makes one. */
export class Scope {
  readonly tenantId: number;
  readonly actor: Actor;
  readonly #allowances: readonly Allowance[];

  private constructor(tenantId: number, actor: Actor, allowances: readonly Allowance[]) {
    this.tenantId = tenantId;
    this.actor = actor;
    this.#allowances = allowances;
  }

  static ofToken(token: Omit<Actor, "type"> & { tenantId: number; grants: Grant[] }): Scope {
    const { id, name, createdBy } = token;
    return new Scope(token.tenantId, { type: "token", id, name, createdBy }, token.grants);
  }

  static ofMember(tenantId: number, user: { id: string; email: string }, role: Role): Scope {
    const allowance = { queues: "*", permissions: rolePermissions[role] };
    return new Scope(tenantId, { type: "user", id: user.id, name: user.email }, [allowance]);
  }

  /** For work that was authorised when it was set up (a source, a replay), and for the operator's commands. */
  static ofSystem(tenantId: number, name: string): Scope {
    return new Scope(tenantId, { type: "system", id: name, name }, [
      { queues: "*", permissions: rolePermissions.owner },
    ]);
  }

  /** For the portal, which itself keeps a customer to its own subscriptions. `id` is that of the customer's link. */
  static ofCustomer(tenantId: number, id: string, name: string): Scope {
    return new Scope(tenantId, { type: "customer", id, name }, [{ queues: "*", permissions: ["peek", "manage"] }]);
  }

  /** With no queue, whether the permission holds across the tenant. */
  allows(permission: Permission, queue?: QueueName): boolean {
    return this.#allowances.some(
      (given) => given.permissions.includes(permission) && patternCovers(given.queues, queue),
    );
  }

  /** Whether the permission holds on any queue at all. */
  allowsSomewhere(permission: Permission): boolean {
    return this.#allowances.some((given) => given.permissions.includes(permission));
  }

  require(permission: Permission, queue?: QueueName): void {
    if (!this.allows(permission, queue)) throw this.refusal(permission, queue);
  }

  refusal(permission: Permission, queue?: QueueName): Refusal {
    const { type, id, name } = this.actor;
    const who = type === "token" ? `The ${isAccessKeyId(id) ? "access key" : "token"} "${name}"` : "Your role";
    const where = queue ? `on the queue "${queue.name}"` : "across the tenant";
    return new Refusal("forbidden", `${who} lacks the "${permission}" permission ${where}.`);
  }
}

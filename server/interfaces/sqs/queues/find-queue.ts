import type { Catalog } from "../../../catalog/catalog.ts";
import { changeSettings } from "../../../catalog/change-settings.ts";
import type { Definition } from "../../../catalog/kinds.ts";
import type { ManagerRef } from "../../../catalog/refs.ts";
import type { QueueSettings } from "../../../catalog/settings/queue.ts";
import { defineQueue } from "../../../engine/queues/define-queue.ts";
import { resolveForReading } from "../../../engine/routing/resolve-name.ts";
import { type QueuePermission, queuePermissions } from "../../../identity/tenants/grants.ts";
import type { Scope } from "../../../identity/tenants/scope.ts";
import type { Call } from "../action.ts";
import { queueDoesNotExist, SqsError } from "../sqs-error.ts";

export type Queue = Definition<"queue">;

/** A call with the tenant's latest settings. */
export interface QueueCall extends Call {
  catalog: Catalog;
}

/** Producers and consumers look their queues up when they start, so any permission on a queue lets a key see it. */
export function maySee(scope: Scope, queue: ManagerRef): boolean {
  return queuePermissions.some((permission) => scope.allows(permission, queue));
}

/** Without `permission`, any will do. */
export function requireAccess(scope: Scope, queue: ManagerRef, permission?: QueuePermission): void {
  if (permission) scope.require(permission, queue);
  else if (!maySee(scope, queue)) throw scope.refusal("peek", queue);
}

/** The permission comes first, so that a key cannot learn which queues exist beyond its own. */
export function namedQueue({ catalog, scope }: QueueCall, ref: ManagerRef, permission?: QueuePermission): Queue {
  requireAccess(scope, ref, permission);
  const queue = catalog.find("queue", ref.name, ref.manager);
  if (!queue) throw queueDoesNotExist();
  return queue;
}

/** An alias has the messages, attributes and tags of the queue that it stands for. */
export function behindAlias(catalog: Catalog, queue: Queue): Queue {
  const route = resolveForReading(catalog, queue);
  return route.kind === "route" ? route.queue : queue;
}

export function findQueue(call: QueueCall, ref: ManagerRef, permission?: QueuePermission): Queue {
  return namedQueue(call, behindAlias(call.catalog, namedQueue(call, ref, permission)), permission);
}

/** SQS clients can send to topics and remote queues, but can manage only local queues. */
export function findLocalQueue(call: QueueCall, ref: ManagerRef, permission: QueuePermission): Queue {
  const queue = findQueue(call, ref, permission);
  const { type } = queue.settings;
  if (type === "local") return queue;
  throw new SqsError("UnsupportedOperation", `"${ref.name}" is of the type "${type}", which SQS cannot manage.`);
}

/** `change` sees the settings under the tenant's lock, so it undoes nothing that somebody else has just changed. */
export async function changeQueue(
  call: QueueCall,
  ref: ManagerRef,
  change: (queue: Queue) => QueueSettings,
): Promise<undefined> {
  findLocalQueue(call, ref, "manage");
  await changeSettings(call.services, call.scope, (draft) => {
    const queue = findLocalQueue(call, ref, "manage");
    defineQueue(draft, { ...change(queue), name: queue.name, manager: queue.manager });
  });
}

/** When the queue was made. For a queue that is older than that column, gives the time of its last change. */
export async function createdAt({ services }: QueueCall, { id, updatedAt }: Queue): Promise<number> {
  const row = await services.prisma.definition.findUnique({ where: { id }, select: { createdAt: true } });
  return row?.createdAt?.getTime() ?? updatedAt;
}

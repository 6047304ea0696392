import type { ManagerRef } from "../../../catalog/refs.ts";
import { DEFAULT_SQS_SETTINGS, isFifoName, type SqsSettings } from "../../../catalog/settings/sqs.ts";
import { resolveForReading } from "../../../engine/routing/resolve-name.ts";
import type { Call } from "../action.ts";
import { queueOfUrl } from "../queue-address.ts";
import { queueDoesNotExist } from "../sqs-error.ts";

export interface MessageQueue {
  ref: ManagerRef;
  fifo: boolean;
  settings: SqsSettings;
}

/**
 * From the cached settings, so that a message costs no query. A change on another server may take a moment to apply,
 * as in SQS, but a new queue is found at once. The commit checks the key and its permissions again.
 */
export async function messageQueueOf(call: Call, url: string, permission: "send" | "receive"): Promise<MessageQueue> {
  const { scope, services } = call;
  const ref = queueOfUrl(call, url);
  scope.require(permission, ref);
  let catalog = services.catalogs.cached(scope.tenantId);
  if (!catalog.find("queue", ref.name, ref.manager)) {
    catalog = await services.catalogs.fresh(scope.tenantId);
    catalog.admit(scope);
  }
  const route = resolveForReading(catalog, ref);
  // A remote queue cannot be read, but it takes sends.
  const queue = route.kind === "route" ? route.queue : catalog.find("queue", ref.name, ref.manager);
  if (!queue) throw queueDoesNotExist();
  return { ref, fifo: isFifoName(queue.name), settings: queue.settings.sqs ?? DEFAULT_SQS_SETTINGS };
}

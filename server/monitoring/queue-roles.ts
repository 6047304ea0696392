import type { Catalog } from "../catalog/catalog.ts";
import { JOURNAL_QUEUE } from "../catalog/names.ts";
import { isDeadLetterQueue } from "../messages/dead-letter.ts";
import type { Scope } from "../tenants/scope.ts";

/** Dead-letter queues, and the backout queues that stand in for them. */
export function deadLetterQueueIds(catalog: Catalog): number[] {
  const ids = catalog.all("queue").flatMap((queue) => {
    const backout = catalog.find("queue", queue.settings.backoutQueue ?? "", queue.manager);
    return [...(isDeadLetterQueue(catalog, queue) ? [queue.id] : []), ...(backout ? [backout.id] : [])];
  });
  return [...new Set(ids)];
}

/** Queues in which messages are meant to lie. They would drown the depth and the age of those that do the work. */
export function restingQueueIds(catalog: Catalog): Set<number> {
  const journals = catalog.all("manager").flatMap(({ name }) => catalog.find("queue", JOURNAL_QUEUE, name)?.id ?? []);
  return new Set([...catalog.derived(deadLetterQueueIds), ...journals]);
}

/** Null when the caller may peek every queue. */
export function visibleQueueIds(catalog: Catalog, scope: Scope): number[] | null {
  if (scope.allows("peek")) return null;
  return catalog.all("queue").flatMap((queue) => (scope.allows("peek", queue) ? queue.id : []));
}

import type { Catalog } from "../../catalog/catalog.ts";
import { JOURNAL_QUEUE } from "../../catalog/names.ts";
import { deadLetterQueues } from "../../history/search/group-dead-letters.ts";

export function deadLetterQueueIds(catalog: Catalog): number[] {
  return catalog.derived(deadLetterQueues).map(({ id }) => id);
}

/** Queues in which messages are meant to lie. They would drown the depth and the age of those that do the work. */
export function restingQueueIds(catalog: Catalog): Set<number> {
  const journals = catalog.all("manager").flatMap(({ name }) => catalog.find("queue", JOURNAL_QUEUE, name)?.id ?? []);
  return new Set([...catalog.derived(deadLetterQueueIds), ...journals]);
}

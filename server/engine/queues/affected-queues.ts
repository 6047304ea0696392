import type { Catalog } from "../../catalog/catalog.ts";
import type { Change, Draft } from "../../catalog/draft.ts";
import { queuesByProcess } from "../../catalog/indexes.ts";
import { type Entry, type Kind, keyOf } from "../../catalog/kinds.ts";
import { rewatchedQueues } from "../../catalog/watched-queue.ts";

/** The stored queues and channels that must be looked at again because of these changes. */
export function affectedQueues(catalog: Catalog, draft: Draft, changes: Change[]): number[] {
  const entries = changes.flatMap(({ before, after }) => [before, after]);
  const changed = <K extends Kind>(kind: K): Entry<K>[] =>
    entries.filter((entry): entry is Entry<K> => entry?.kind === kind);
  const affected = [
    ...changed("queue").map(({ name, manager }) => catalog.find("queue", name, manager)),
    ...rewatchedQueues(catalog, draft, changes),
    ...changed("channel").flatMap(({ name, manager, settings }) => [
      catalog.find("channel", name, manager),
      catalog.find("queue", settings.transmissionQueue ?? "", manager),
    ]),
    ...changed("process").flatMap(({ name, manager }) =>
      catalog.where(queuesByProcess, keyOf("process", name, manager)),
    ),
  ];
  return [...new Set(affected.flatMap((definition) => definition?.id ?? []))];
}

import type { Catalog } from "../../catalog/catalog.ts";
import type { Change } from "../../catalog/draft.ts";
import { queuesByProcess, triggersByRule } from "../../catalog/indexes.ts";
import { type Entry, type Kind, keyOf } from "../../catalog/kinds.ts";

/** The stored queues and channels that must be looked at again because of these changes. */
export function affectedQueues(catalog: Catalog, changes: Change[]): number[] {
  const entries = changes.flatMap(({ before, after }) => [before, after]);
  const changed = <K extends Kind>(kind: K): Entry<K>[] =>
    entries.filter((entry): entry is Entry<K> => entry?.kind === kind);
  const rules = new Set(changed("rule").map((rule) => rule.name));
  const triggers = new Set([
    ...changed("trigger"),
    ...[...rules].flatMap((rule) => catalog.where(triggersByRule, rule)),
  ]);
  const affected = [
    ...changed("queue").map(({ name, manager }) => catalog.find("queue", name, manager)),
    ...[...triggers].map(({ settings, manager }) => catalog.find("queue", settings.queue, manager)),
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

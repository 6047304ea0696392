import type { Catalog } from "./catalog.ts";
import type { Change } from "./draft.ts";
import type { Entry, Kind } from "./kinds.ts";

/** The stored queues and channels that must be looked at again because of these changes. */
export function affectedQueues(catalog: Catalog, changes: Change[]): number[] {
  const entries = changes.flatMap(({ before, after }) => [before, after]);
  const changed = <K extends Kind>(kind: K): Entry<K>[] =>
    entries.filter((entry): entry is Entry<K> => entry?.kind === kind);
  const rules = new Set(changed("rule").map((rule) => rule.name));
  const processes = new Set(changed("process").map((process) => process.name));
  const triggers = [
    ...changed("trigger"),
    ...(rules.size > 0 ? catalog.all("trigger").filter((it) => it.settings.rules.some((rule) => rules.has(rule))) : []),
  ];
  const affected = [
    ...changed("queue").map(({ name, manager }) => catalog.find("queue", name, manager)),
    ...triggers.map(({ settings, manager }) => catalog.find("queue", settings.queue, manager)),
    ...changed("channel").flatMap(({ name, manager, settings }) => [
      catalog.find("channel", name, manager),
      catalog.find("queue", settings.transmissionQueue ?? "", manager),
    ]),
    ...(processes.size > 0
      ? catalog.all("queue").filter((it) => processes.has(it.settings.triggering?.process ?? ""))
      : []),
  ];
  return [...new Set(affected.flatMap((definition) => definition?.id ?? []))];
}

import { isDeepStrictEqual } from "node:util";
import { z } from "zod";
import { isGroup } from "../../../common/field-changes.ts";
import type { Catalog } from "../../catalog/catalog.ts";
import type { Change, Draft } from "../../catalog/draft.ts";
import type { Entry } from "../../catalog/kinds.ts";
import { formatAddress } from "../../catalog/names.ts";
import type { ManagerRef } from "../../catalog/refs.ts";
import { shownKindOf } from "../../catalog/shown-kind.ts";
import { watchedName } from "../../catalog/watched-queue.ts";
import { digestOf } from "../../platform/secrets.ts";
import { byCreation, isBuiltIn } from "./export-configuration.ts";
import { sectionHolding } from "./file-sections.ts";
import type { Item } from "./read-configuration.ts";
import { withoutDefaults } from "./without-defaults.ts";

const FieldChange = z.object({
  field: z.string(),
  before: z.string().nullable().describe("As JSON. Null if there is none, or if it is secret."),
  after: z.string().nullable(),
});

export const ObjectChange = z.object({
  action: z.enum(["create", "update", "delete"]),
  kind: z.string(),
  name: z.string(),
  manager: z.string().nullable(),
  fields: z.array(FieldChange),
  messages: z.int().describe("How many messages would be lost with a queue, a topic or a subscription."),
});
export type ObjectChange = z.infer<typeof ObjectChange>;

function fieldChanges(before: unknown, after: unknown, path: string[] = []): z.infer<typeof FieldChange>[] {
  if (isDeepStrictEqual(before, after)) return [];
  if (!isGroup(after) || !(isGroup(before) || before === undefined)) {
    return [{ field: path.join("."), before: JSON.stringify(before) ?? null, after: JSON.stringify(after) ?? null }];
  }
  const keys = new Set([...Object.keys(before ?? {}), ...Object.keys(after)]);
  return [...keys].flatMap((key) => fieldChanges(before?.[key], after[key], [...path, key]));
}

function fieldsOf({ before, after }: Change): ObjectChange["fields"] {
  if (!after) return [];
  if (!before) return fieldChanges({}, withoutDefaults(sectionHolding(after).input, after.settings));
  const secrets = before.sealed === after.sealed ? [] : [{ field: "secrets", before: null, after: null }];
  return [...fieldChanges(before.settings, after.settings), ...secrets];
}

/** System queues come and go with their manager, and are listed only if there is more to say. */
export function describeChanges(changes: Change[], messagesLost: (entry: Entry) => number): ObjectChange[] {
  return changes.flatMap((change) => {
    const entry = (change.after ?? change.before) as Entry;
    const action = !change.before ? "create" : change.after ? "update" : "delete";
    const fields = fieldsOf(change);
    const messages = messagesLost(entry);
    if (fields.length === 0 && messages === 0 && (isBuiltIn(entry) || action === "update")) return [];
    return {
      action,
      kind: shownKindOf(entry),
      name: entry.name,
      manager: entry.manager || null,
      fields,
      messages,
    };
  });
}

/** The same for the same changes, in any order. Messages are left out, since fewer of them is no other plan. */
export function digestOfChanges(changes: ObjectChange[]): string {
  const lines = changes.map(({ action, kind, name, manager, fields }) =>
    JSON.stringify([action, kind, name, manager, fields]),
  );
  return digestOf(lines.sort().join("\n"));
}

function secretNotes(catalog: Catalog, { section, input, unset }: Item): string[] {
  const variable = unset.get("secret") ?? unset.get("webhook.secret");
  if (!variable || catalog.find(section.kind, input.name, input.manager)) return [];
  const outcome = section.kind === "source" ? "has no secret, and accepts nothing yet" : "gets a new signing secret";
  return [`${variable} is not set, so the ${section.kind} "${input.name}" ${outcome}.`];
}

/**
 * Says where triggers will not run in the file's order. Reordering them would mean making them again, and they would
 * then act on waiting messages a second time.
 */
function orderNotes(catalog: Catalog, draft: Draft, items: Item[]): string[] {
  const triggers = items
    .filter(({ section }) => section.kind === "trigger")
    .map(({ input }) => draft.get("trigger", input));
  const byQueue = Map.groupBy(triggers, (trigger) => formatAddress(watchedName(draft, trigger)));
  return [...byQueue].flatMap(([queue, listed]) => {
    const existing = listed.flatMap(({ name, manager }) => catalog.find("trigger", name, manager) ?? []);
    const names = existing.sort(byCreation).map(({ name }) => name);
    if (names.every((name, index) => listed[index]?.name === name)) return [];
    return `The triggers on ${queue} run in order of creation, not as listed: ${names.join(", ")}, then any new ones.`;
  });
}

/** Where the result is not quite what the file says. */
export function notesOn(catalog: Catalog, draft: Draft, items: Item[], sparedTopics: ManagerRef[]): string[] {
  return [
    ...items.flatMap((item) => secretNotes(catalog, item)),
    ...orderNotes(catalog, draft, items),
    ...sparedTopics.map(
      (it) => `The topic ${formatAddress(it)} is not in the file, and is kept for its subscriptions.`,
    ),
  ];
}

import { z } from "zod";
import { isoTime, Time } from "../platform/clock.ts";
import type { Catalog } from "./catalog.ts";
import { type Definition, type Kind, keyOf } from "./kinds.ts";
import { Name } from "./names.ts";
import { etagOf } from "./precondition.ts";

export const ListInput = z.strictObject({
  search: z.string().max(128).optional().describe("Only names that hold this text, in any letter case."),
  cursor: z.string().max(400).nullish(),
  limit: z.int().min(1).max(1000).default(100),
});

export const ManagerListInput = ListInput.extend({
  manager: Name.optional().describe("Only this manager's. By default, all."),
});

export const NextCursor = z.string().nullable();
export const Deleted = z.object({ deleted: z.literal(true) });

export const Etag = z.string().describe("The version of the object's settings. Give it as If-Match with a change.");

/** What every object's view has beside its settings. */
export const Named = z.object({ name: z.string(), updatedAt: Time, etag: Etag });

export function flatten<Settings extends object>(
  definition: Omit<Definition, "settings"> & { settings: Settings },
): Settings & z.infer<typeof Named> & { manager: string } {
  const { name, manager, settings, updatedAt } = definition;
  return { name, manager, ...settings, updatedAt: isoTime(updatedAt), etag: etagOf(definition) };
}

/** Each kind's objects by name, with the system's own last. A kind is sorted when it is first listed. */
function sortedKinds(): Map<Kind, { item: Definition; key: string }[]> {
  return new Map();
}

function sortKey({ kind, name, manager }: Definition): string {
  return `${Number(name.startsWith("SYSTEM."))}${name.toLowerCase()} ${keyOf(kind, name, manager)}`;
}

/** One page of a kind's objects. */
export function pageOf<K extends Kind>(
  catalog: Catalog,
  kind: K,
  { search = "", cursor, limit, manager }: z.infer<typeof ManagerListInput>,
  visible: (item: Definition<K>) => boolean = () => true,
): { items: Definition<K>[]; nextCursor: string | null } {
  const kinds = catalog.derived(sortedKinds);
  const sorted =
    kinds.get(kind) ??
    catalog
      .all<Kind>(kind)
      .map((item) => ({ item, key: sortKey(item) }))
      .sort((a, b) => (a.key < b.key ? -1 : 1));
  kinds.set(kind, sorted);
  const wanted = search.toLowerCase();
  const following = sorted
    .values()
    .filter(({ key }) => key > (cursor ?? ""))
    .map(({ item }) => item as Definition<K>)
    .filter(
      (item) => (manager ?? item.manager) === item.manager && item.name.toLowerCase().includes(wanted) && visible(item),
    )
    .take(limit + 1)
    .toArray();
  const items = following.slice(0, limit);
  return { items, nextCursor: following.length > limit ? sortKey(items.at(-1) as Definition) : null };
}

import { z } from "zod";
import { type Definition, keyOf } from "../catalog/kinds.ts";
import { Name } from "../catalog/names.ts";
import { Time } from "../messages/message-view.ts";
import { isoTime } from "../platform/clock.ts";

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

/** What every object's view has beside its settings. */
export const Stamped = z.object({ name: z.string(), updatedAt: Time });

export function flatten<Settings extends object>(
  definition: Pick<Definition, "name" | "manager" | "updatedAt"> & { settings: Settings },
): Settings & z.infer<typeof Stamped> & { manager: string } {
  const { name, manager, settings, updatedAt } = definition;
  return { name, manager, ...settings, updatedAt: isoTime(updatedAt) };
}

/** One page of objects, by name, with the system's own last. */
export function pageOf<Item extends Definition>(
  all: Item[],
  { search = "", cursor, limit, manager }: z.infer<typeof ManagerListInput>,
): { items: Item[]; nextCursor: string | null } {
  const wanted = search.toLowerCase();
  const following = all
    .filter((item) => (manager === undefined || item.manager === manager) && item.name.toLowerCase().includes(wanted))
    .map((item) => ({
      item,
      key: `${Number(item.name.startsWith("SYSTEM."))}${item.name.toLowerCase()} ${keyOf(item.kind, item.name, item.manager)}`,
    }))
    .filter(({ key }) => key > (cursor ?? ""))
    .sort((a, b) => (a.key < b.key ? -1 : 1));
  const page = following.slice(0, limit);
  return {
    items: page.map(({ item }) => item),
    nextCursor: following.length > limit ? (page.at(-1)?.key ?? null) : null,
  };
}

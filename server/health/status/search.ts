import { z } from "zod";
import type { Catalog } from "../../catalog/catalog.ts";
import { type Definition, type Kind, settingsSchemas } from "../../catalog/kinds.ts";
import { isNumerous, NUMEROUS_KINDS, pageOfNumerous } from "../../catalog/list-numerous.ts";
import { ShownKind, shownRef } from "../../catalog/shown-kind.ts";
import type { Caller } from "../../engine/caller.ts";
import { maySee } from "./may-see.ts";

const KINDS = (Object.keys(settingsSchemas) as Kind[]).filter((kind) => !isNumerous(kind));

export const SearchInput = z.strictObject({
  text: z.string().max(400).default(""),
  limit: z.int().min(1).max(100).default(20),
});

export const SearchResult = z.object({
  kind: ShownKind,
  name: z.string(),
  manager: z.string().describe("Empty for the kinds that belong to the whole tenant."),
  description: z.string(),
});

/** The shortest names first, and the system's own last. */
function nameIndex(catalog: Catalog): { lowerCase: string; object: Definition }[] {
  const weight = ({ name }: Definition): number => name.length + (name.startsWith("SYSTEM.") ? 1000 : 0);
  return KINDS.flatMap((kind): Definition[] => catalog.all(kind))
    .sort((a, b) => weight(a) - weight(b) || (a.name < b.name ? -1 : Number(a.name > b.name)))
    .map((object) => ({ lowerCase: object.name.toLowerCase(), object }));
}

/** Customers and subscriptions are found by the start of their names, which an index can do. */
async function numerousBeginning(caller: Caller, prefix: string, limit: number): Promise<Definition[]> {
  if (prefix === "" || !caller.scope.allows("peek")) return [];
  const pages = await Promise.all(NUMEROUS_KINDS.map((kind) => pageOfNumerous(caller, kind, { prefix, limit })));
  return pages.flatMap(({ items }) => items).sort((a, b) => a.name.length - b.name.length);
}

/** Names that begin with the text come before those that only hold it. Customers and subscriptions crowd out no other object. */
export async function search(
  caller: Caller,
  { text, limit }: z.infer<typeof SearchInput>,
): Promise<z.infer<typeof SearchResult>[]> {
  const { scope, catalog } = caller;
  const wanted = text.trim().toLowerCase();
  const numerous = await numerousBeginning(caller, wanted, limit);
  const found = catalog
    .derived(nameIndex)
    .filter(({ lowerCase, object }) => lowerCase.includes(wanted) && maySee({ scope, catalog }, object));
  const { begins = [], holds = [] } = Object.groupBy(found, (it) =>
    it.lowerCase.startsWith(wanted) ? "begins" : "holds",
  );
  const { exact = [], longer = [] } = Object.groupBy(numerous, (it) =>
    it.name.length === wanted.length ? "exact" : "longer",
  );
  return [...exact, ...[...begins, ...holds].map(({ object }) => object), ...longer]
    .slice(0, limit)
    .map((object) => ({ ...shownRef(object), description: object.settings.description }));
}

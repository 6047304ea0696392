import { z } from "zod";
import type { Catalog } from "../../catalog/catalog.ts";
import { type Definition, type Kind, settingsSchemas } from "../../catalog/kinds.ts";
import type { Caller } from "../../engine/caller.ts";
import { maySee } from "./may-see.ts";

const KINDS = Object.keys(settingsSchemas) as [Kind, ...Kind[]];

export const SearchInput = z.strictObject({
  text: z.string().max(400).default(""),
  limit: z.int().min(1).max(100).default(20),
});

export const SearchResult = z.object({
  kind: z.enum(KINDS),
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

/** Names that begin with the text come before those that only hold it. */
export function search({ scope, catalog }: Caller, input: z.infer<typeof SearchInput>): z.infer<typeof SearchResult>[] {
  const wanted = input.text.trim().toLowerCase();
  const found = catalog
    .derived(nameIndex)
    .filter(({ lowerCase, object }) => lowerCase.includes(wanted) && maySee(scope, object));
  const { begins = [], holds = [] } = Object.groupBy(found, (it) =>
    it.lowerCase.startsWith(wanted) ? "begins" : "holds",
  );
  return [...begins, ...holds].slice(0, input.limit).map(({ object: { kind, name, manager, settings } }) => ({
    kind,
    name,
    manager,
    description: settings.description,
  }));
}

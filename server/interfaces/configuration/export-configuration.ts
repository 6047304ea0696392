import { crc32 } from "node:zlib";
import { stringify } from "yaml";
import { type Definition, type Entry, keyOf, type Lookup } from "../../catalog/kinds.ts";
import { MAIN_MANAGER, SYSTEM_QUEUES } from "../../catalog/names.ts";
import { watchedName } from "../../catalog/watched-queue.ts";
import { withHeaderValues } from "../../delivery/endpoints/header-values.ts";
import type { Caller } from "../../engine/caller.ts";
import type { QueueName } from "../../identity/tenants/grants.ts";
import { threadTask } from "../../platform/threads.ts";
import { jsonBlob } from "../api/json-blob.ts";
import { type CatalogCopy, catalogFrom, runOnCopy } from "./catalog-copy.ts";
import { configurationIn } from "./customers-part.ts";
import { FILE_VERSION } from "./file-schema.ts";
import { FILE_SECTIONS, type FileSection } from "./file-sections.ts";
import { fieldAt, withField } from "./secret-references.ts";
import { type Fields, withoutDefaults } from "./without-defaults.ts";

/** The library takes kilobytes of memory for each item that it is writing. */
const ITEMS_AT_ONCE = 500;

/** What every tenant or manager has, and nobody can delete. */
export function isBuiltIn({ kind, name }: Entry): boolean {
  return (kind === "manager" && name === MAIN_MANAGER) || (kind === "queue" && SYSTEM_QUEUES.includes(name));
}

export function byCreation(a: Definition, b: Definition): number {
  return a.createdVersion - b.createdVersion;
}

/** By code unit, which does not depend on the machine's language. */
function compare(a: string, b: string): number {
  return Number(a > b) - Number(a < b);
}

/** A queue's triggers run in order of creation, so they keep it. */
function inFileOrder(lookup: Lookup, a: Definition, b: Definition): number {
  const placeOf = (it: Definition): QueueName =>
    it.kind === "trigger" ? watchedName(lookup, it as Definition<"trigger">) : it;
  const [first, second] = [placeOf(a), placeOf(b)];
  return compare(first.manager, second.manager) || compare(first.name, second.name) || byCreation(a, b);
}

function stemOf({ kind, manager, name }: Entry): string {
  const parts = ["signalbox", kind, manager === MAIN_MANAGER ? "" : manager, name];
  return parts.filter(Boolean).join("_").replace(/\W/g, "_").toUpperCase();
}

/** `a.b` and `a-b` would share a variable, so such names get a checksum. */
function variableStems(entries: Entry[]): (entry: Entry) => string {
  const sharing = Map.groupBy(entries, stemOf);
  return (entry) => {
    const stem = stemOf(entry);
    if (sharing.get(stem)?.length === 1) return stem;
    return `${stem}_${crc32(keyOf(entry.kind, entry.name, entry.manager))
      .toString(16)
      .toUpperCase()}`;
  };
}

function exportSection(lookup: Lookup, section: FileSection, entries: Definition[]): string {
  const stem = variableStems(section.secrets.length > 0 ? entries : []);
  const itemOf = (entry: Entry): Fields[] => {
    const { name, manager } = entry;
    const settings = withoutDefaults(section.input, entry.settings);
    if (isBuiltIn(entry) && Object.keys(settings).length === 0) return [];
    let item: Fields = { name, ...(manager && manager !== MAIN_MANAGER && { manager }), ...settings };
    for (const path of section.secrets) {
      // What would hold the secret, such as a webhook or a client certificate, may not be there.
      if (path.includes(".") && !fieldAt(entry.settings, path.slice(0, path.lastIndexOf(".")))) continue;
      // The schema knows which credential goes with the object's type of authentication.
      if (!fieldAt(withoutDefaults(section.input, withField(entry.settings, path, true)), path)) continue;
      item = withField(item, path, { env: `${stem(entry)}_${path.split(".").at(-1)?.toUpperCase()}` });
    }
    return [item];
  };
  let text = "";
  entries.sort((a, b) => inFileOrder(lookup, a, b));
  for (let from = 0; from < entries.length; from += ITEMS_AT_ONCE) {
    const items = entries.slice(from, from + ITEMS_AT_ONCE).flatMap(itemOf);
    if (items.length === 0) continue;
    const written = stringify({ [section.key]: items }, { lineWidth: 0, aliasDuplicateObjects: false });
    text += text ? written.slice(written.indexOf("\n") + 1) : `\n${written}`;
  }
  return text;
}

export async function exportCopy({ copy }: { copy: CatalogCopy }): Promise<Blob> {
  const catalog = await catalogFrom(copy);
  const sections = FILE_SECTIONS.map((section) =>
    exportSection(catalog, section, catalog.all(section.kind).filter(section.holds)),
  );
  return jsonBlob({ file: `version: ${FILE_VERSION}\n${sections.join("")}` }, 0);
}

const exporting = threadTask(import.meta.url, exportCopy);

/** `{ file }` as JSON. The same settings give the same text, on any tenant. Its only secrets are webhooks' header values, for those who may reveal them. */
export function exportConfiguration(caller: Caller): Promise<Blob> {
  return runOnCopy(
    caller,
    exporting,
    () => configurationIn(caller.catalog).map((entries) => entries.map((entry) => withHeaderValues(caller, entry))),
    {},
  );
}

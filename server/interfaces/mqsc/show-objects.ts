import type { Entry, Lookup } from "../../catalog/kinds.ts";
import { CHANNEL_INITIATION_QUEUE, DEFAULT_INITIATION_QUEUE } from "../../catalog/names.ts";
import { threadTask } from "../../platform/threads.ts";
import { jsonBlob } from "../api/json-blob.ts";
import { type CatalogCopy, catalogFrom } from "../configuration/catalog-copy.ts";
import { type Command, soleValue } from "./command.ts";
import { OBJECT_TYPES, type TypeName, typeNameOf } from "./object-types.ts";
import { TYPE_SYNONYMS } from "./vocabulary.ts";
import { matchesGeneric, readWhere } from "./where.ts";

export type Shown = Record<string, string>;
/** What the settings do not tell, such as a queue's depth, by the object's name. An idle object may be left out. */
export type Figures = [name: string, Shown][];

export const NAME_KEYWORDS: Record<string, string> = {
  queue: "QUEUE",
  process: "PROCESS",
  channel: "CHANNEL",
  manager: "QMNAME",
};
/** Shown whichever attributes are asked for, as is the name, which comes first. */
export const IDENTIFYING = ["TYPE", "CHLTYPE", "STATUS"];

const OF_EVERY_SUB = { DESTCLAS: "PROVIDED", DURABLE: "YES", SUBTYPE: "ADMIN", DISTYPE: "RESOLVED" };

function attributesOf(lookup: Lookup, entry: Entry): Shown {
  const type = OBJECT_TYPES[typeNameOf(entry)];
  const fields = type.fieldsOf(lookup, entry);
  const shown: Shown = {};
  for (const [keyword, { field, show }] of Object.entries(type.attributes))
    if (show) shown[keyword] = show(fields[field]);
  if (fields["triggering.enabled"] && fields["triggering.initiationQueue"] === null)
    shown.INITQ = fields.type === "transmission" ? CHANNEL_INITIATION_QUEUE : DEFAULT_INITIATION_QUEUE;
  return shown;
}

function show(lookup: Lookup, { type }: Command, entry: Entry, figures: Shown = {}): Shown {
  const name = { [NAME_KEYWORDS[entry.kind] ?? ""]: entry.name };
  const { CURDEPTH = "0", UNCOM = "NO" } = figures;
  if (type === "QSTATUS") return { ...name, TYPE: "QUEUE", CURDEPTH, UNCOM };
  const attributes = attributesOf(lookup, entry);
  if (type === "CHSTATUS") {
    const { CHLTYPE = "", XMITQ = "", CONNAME = "" } = attributes;
    return { ...name, CHLTYPE, STATUS: "INACTIVE", XMITQ, CONNAME, ...figures };
  }
  if (type === "TOPIC") return { TOPIC: entry.name, TYPE: "LOCAL", ...attributes };
  if (type === "SUB") return { SUB: entry.name, ...attributes, ...OF_EVERY_SUB };
  if (entry.kind !== "queue") return { ...name, ...attributes };
  const TYPE = typeNameOf(entry);
  return { ...name, TYPE, ...(TYPE === "QLOCAL" && { CURDEPTH }), ...attributes };
}

/** TYPE, CHLTYPE and the like select objects when they have a value. */
function selectionOf({ type, parameters }: Command): ((shown: Shown) => boolean)[] {
  return [...parameters.values()].flatMap((parameter) => {
    if (parameter.name === "WHERE") {
      const { keyword, holds } = readWhere(parameter);
      return (shown: Shown) => shown[keyword] !== undefined && holds(shown[keyword]);
    }
    const wanted = parameter.values && soleValue(parameter);
    if (!wanted || wanted === "ALL" || type === "QSTATUS") return [];
    if (parameter.name === "SUBTYPE" && wanted === "USER") return [];
    const keyword = parameter.name === "TYPE" && type === "CHANNEL" ? "CHLTYPE" : parameter.name;
    const pattern = keyword === "TYPE" ? (TYPE_SYNONYMS.get(wanted) ?? wanted) : wanted;
    return (shown: Shown) => matchesGeneric(pattern, shown[keyword] ?? "");
  });
}

/** Those of the entries that a DISPLAY selects, by name, with the attributes that it asks for. */
export function showObjects(lookup: Lookup, command: Command, entries: Entry[], figures: Figures): Shown[] {
  const { parameters } = command;
  const selection = selectionOf(command);
  const asked = [...parameters.values()].filter(({ values }) => !values).map(({ name }) => name);
  const filtered = parameters.get("WHERE")?.values?.[0];
  const brief = command.name.endsWith("*") && !command.type.endsWith("STATUS");
  const showsAll = parameters.has("ALL") || (asked.length === 0 && !brief);
  const isShown = (keyword: string): boolean =>
    showsAll || IDENTIFYING.includes(keyword) || asked.includes(keyword) || keyword === filtered;
  const figuresByName = new Map(figures);
  return entries
    .toSorted((a, b) => (a.name < b.name ? -1 : 1))
    .map((entry) => show(lookup, command, entry, figuresByName.get(entry.name)))
    .filter((shown) => selection.every((holds) => holds(shown)))
    .map((shown) =>
      Object.fromEntries(Object.entries(shown).filter(([keyword], index) => index === 0 || isShown(keyword))),
    );
}

/** The same for all of the copy's objects of some types, from JSON to JSON. */
export async function showCopy(input: {
  copy: CatalogCopy;
  command: Command;
  types: readonly TypeName[];
  figures: Blob;
}): Promise<{ count: number; objects: Blob }> {
  const catalog = await catalogFrom(input.copy);
  const { kind } = OBJECT_TYPES[input.types[0] as TypeName];
  const entries = catalog.all(kind).filter((entry) => input.types.includes(typeNameOf(entry)));
  const shown = showObjects(catalog, input.command, entries, JSON.parse(await input.figures.text()));
  return { count: shown.length, objects: await jsonBlob(shown, 1) };
}

export const showing = threadTask(import.meta.url, showCopy);

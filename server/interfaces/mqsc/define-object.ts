import { isDeepStrictEqual } from "node:util";
import type { Draft } from "../../catalog/draft.ts";
import type { Entry, Lookup } from "../../catalog/kinds.ts";
import type { ManagerRef } from "../../catalog/refs.ts";
import { enableAgain } from "../../delivery/programs/enable-again.ts";
import { Refusal } from "../../platform/errors.ts";
import { didYouMean } from "../../platform/near-names.ts";
import { type Command, CommandError, excerpt, soleValue } from "./command.ts";
import { type Fields, OBJECT_TYPES, type ObjectType, type TypeName, typeNameOf } from "./object-types.ts";
import type { Edit } from "./session.ts";
import { isIbmObject } from "./skips.ts";

export function refOf(command: Command, manager: string): ManagerRef {
  if (command.type === "QMGR") return { name: manager, manager };
  if (command.name) return { name: command.name, manager };
  throw new CommandError(command, `${command.type} needs a name in brackets.`);
}

export function requireKeywords(command: Command, known: string[]): void {
  for (const parameter of command.parameters.values()) {
    if (known.includes(parameter.name)) continue;
    const hint = didYouMean(parameter.name, known);
    throw new CommandError(parameter, `${command.verb} ${command.type} has no "${excerpt(parameter.name)}".${hint}`);
  }
}

/** The three types of queue share their names, so a command may name one of the wrong type. */
export function objectOf(draft: Draft, type: string, ref: ManagerRef): Entry {
  const entry = draft.get(OBJECT_TYPES[type as TypeName].kind, ref);
  if (typeNameOf(entry) === type) return entry;
  throw new Refusal("conflict", `"${ref.name}" is a ${typeNameOf(entry)}, not a ${type}.`);
}

function givenFields({ parameters }: Command, { attributes }: ObjectType): Fields {
  const fields: Fields = {};
  for (const parameter of parameters.values()) {
    const attribute = attributes[parameter.name];
    if (attribute) fields[attribute.field] = attribute.read(parameter);
  }
  return fields;
}

function modelFields(draft: Draft, command: Command, type: ObjectType, ref: ManagerRef): Fields {
  const { verb, parameters } = command;
  if (verb === "ALTER") return type.fieldsOf(draft, objectOf(draft, command.type, ref));
  if (draft.find(type.kind, ref.name, ref.manager)) {
    objectOf(draft, command.type, ref);
    if (!parameters.has("REPLACE")) throw new Refusal("conflict", `"${ref.name}" exists. Add REPLACE, or use ALTER.`);
  }
  const like = parameters.get("LIKE");
  const name = like && soleValue(like);
  if (!name || isIbmObject(name)) return type.initial;
  return type.fieldsOf(draft, objectOf(draft, command.type, { name, manager: ref.manager }));
}

/** An operation names the setting at fault; the script's author knows it as an attribute. */
function inScriptTerms(error: unknown, command: Command, { attributes }: ObjectType): unknown {
  if (!(error instanceof Refusal)) return error;
  const keywordOf = (field?: string): string | undefined =>
    Object.keys(attributes).find((keyword) => attributes[keyword]?.field === field);
  const message = error.message.replace(/(?<=^|; )[\w.]+(?=: )/g, (field) => keywordOf(field) ?? field);
  return new CommandError(command.parameters.get(keywordOf(error.details.field) ?? "") ?? command, message);
}

function currentFields(lookup: Lookup, type: ObjectType, { name, manager }: ManagerRef): Fields | undefined {
  const entry = lookup.find(type.kind, name, manager);
  return entry && type.fieldsOf(lookup, entry);
}

/** DEFINE and ALTER. */
export function defineObject(command: Command, manager: string): Edit {
  const type = OBJECT_TYPES[command.type as TypeName];
  const ref = refOf(command, manager);
  const options = command.verb === "DEFINE" ? ["REPLACE", "NOREPLACE", "LIKE"] : [];
  requireKeywords(command, [...Object.keys(type.attributes), ...type.skipped, ...options]);
  const given = givenFields(command, type);
  return (draft) => {
    const before = currentFields(draft, type, ref);
    const fields = { ...modelFields(draft, command, type, ref), ...given };
    if (type.kind === "channel" && (!fields.type || (before && before.type !== fields.type))) {
      const rule = fields.type ? "cannot change. Delete the channel first." : "is needed: SDR or RCVR.";
      throw new CommandError(command.parameters.get("CHLTYPE") ?? command, `CHLTYPE ${rule}`);
    }
    try {
      type.save(draft, ref, fields);
    } catch (error) {
      throw inScriptTerms(error, command, type);
    }
    if (!before) return { outcome: "created" };
    if (command.parameters.has("TRIGGER")) enableAgain(draft, ref);
    return { outcome: isDeepStrictEqual(before, currentFields(draft, type, ref)) ? "unchanged" : "changed" };
  };
}

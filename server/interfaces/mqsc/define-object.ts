import { isDeepStrictEqual } from "node:util";
import type { Draft } from "../../catalog/draft.ts";
import type { Entry, Lookup } from "../../catalog/kinds.ts";
import type { ManagerRef } from "../../catalog/refs.ts";
import { enableAgain } from "../../delivery/programs/enable-again.ts";
import { Refusal } from "../../platform/errors.ts";
import { didYouMean } from "../../platform/near-names.ts";
import { refuseCustomers } from "../configuration/customers-part.ts";
import { givenFields } from "./attributes.ts";
import { type Command, CommandError, excerpt, soleValue } from "./command.ts";
import { defaultFields, defaultObjectOf, saveDefaultObject } from "./default-objects.ts";
import type { Fields, ObjectType } from "./object-type.ts";
import { OBJECT_TYPES, SHARED_NAMES, type TypeName, typeNameOf } from "./object-types.ts";
import type { Outcome } from "./report.ts";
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

/** Topics and the three types of queue share their names, so a command may name one of the wrong type. */
export function objectOf(draft: Draft, type: string, ref: ManagerRef): Entry {
  if (type === "SUB") refuseCustomers(draft, ref);
  if (type === "TOPIC" && !draft.find("queue", ref.name, ref.manager))
    throw new Refusal("not_found", `There is no topic "${ref.name}".`);
  const entry = draft.get(OBJECT_TYPES[type as TypeName].kind, ref);
  const actual = typeNameOf(entry);
  if (actual === type) return entry;
  const reason = [actual, type].includes("TOPIC") ? ` ${SHARED_NAMES}` : "";
  throw new Refusal("conflict", `"${ref.name}" is a ${actual}, not a ${type}.${reason}`);
}

/** A default object is always there. */
function currentFields(lookup: Lookup, command: Command, type: ObjectType, ref: ManagerRef): Fields | undefined {
  if (defaultObjectOf(command) === ref.name) return defaultFields(lookup, command, ref.manager);
  const entry = lookup.find(type.kind, ref.name, ref.manager);
  return entry && type.fieldsOf(lookup, entry);
}

/** What the command's own attributes are laid over. */
function modelFields(draft: Draft, command: Command, type: ObjectType, ref: ManagerRef): Fields {
  const { verb, parameters } = command;
  const isDefault = defaultObjectOf(command) === ref.name;
  if (verb === "ALTER" && !isDefault) return type.fieldsOf(draft, objectOf(draft, command.type, ref));
  const exists = isDefault || (draft.find(type.kind, ref.name, ref.manager) && objectOf(draft, command.type, ref));
  if (verb === "DEFINE" && exists && !parameters.has("REPLACE"))
    throw new Refusal("conflict", `"${ref.name}" exists. Add REPLACE, or use ALTER.`);
  const like = parameters.get("LIKE");
  const name = like && soleValue(like);
  if (!name || isIbmObject(name)) return defaultFields(draft, command, ref.manager);
  return type.fieldsOf(draft, objectOf(draft, command.type, { name, manager: ref.manager }));
}

function keywordOf({ attributes }: ObjectType, field?: string): string | undefined {
  return Object.keys(attributes).find((keyword) => attributes[keyword]?.field === field);
}

/** The settings that are worked out from an attribute, with that attribute's field. */
const MADE_FROM = new Map([
  ["program", "commandLine"],
  ["queue", "destination"],
  ["topic", "topicObject"],
  ["labels", "topicString"],
  ["conditions", "selector"],
]);

/** An operation names the setting at fault; the script's author knows it as an attribute. */
function inScriptTerms(error: unknown, command: Command, type: ObjectType): unknown {
  if (!(error instanceof Refusal)) return error;
  const keywordFor = (field = ""): string | undefined =>
    keywordOf(type, MADE_FROM.get(field.replace(/\.\d+$/, "")) ?? field);
  const message = error.message.replace(/(?<=^|; )[\w.]+(?=: )/g, (field) => keywordFor(field) ?? field);
  return new CommandError(command.parameters.get(keywordFor(error.details.field) ?? "") ?? command, message);
}

/** REPLACE also resets settings that no attribute stands for, so those are given by their own names. */
function outcomeOf(type: ObjectType, before: Fields, after: Fields): Outcome {
  const changes = Object.keys({ ...before, ...after })
    .filter((field) => !isDeepStrictEqual(before[field], after[field]))
    .map((field) => {
      const keyword = keywordOf(type, field);
      const { show } = type.attributes[keyword ?? ""] ?? {};
      // An INITQ that is left out and one that is blank look alike in MQSC.
      const write =
        show && show(before[field]) !== show(after[field]) ? show : (value: unknown) => JSON.stringify(value ?? null);
      return { setting: keyword ?? field, before: write(before[field]), after: write(after[field]) };
    });
  return changes.length > 0 ? { outcome: "changed", changes } : { outcome: "unchanged" };
}

/** DEFINE and ALTER. */
export function defineObject(command: Command, manager: string): Edit {
  const type = OBJECT_TYPES[command.type as TypeName];
  const ref = refOf(command, manager);
  const options = command.verb === "DEFINE" ? ["REPLACE", "NOREPLACE", "LIKE"] : [];
  const like = command.parameters.get("LIKE");
  if (like && command.type === "SUB")
    throw new CommandError(like, "A SUB cannot be LIKE another here. Give its attributes.");
  const fixed = command.verb === "ALTER" && type.fixed?.flatMap((it) => command.parameters.get(it) ?? [])[0];
  if (fixed) throw new CommandError(fixed, `ALTER cannot change ${fixed.name}. Use DEFINE with REPLACE.`);
  requireKeywords(command, [...Object.keys(type.attributes), ...type.skipped, ...options]);
  const given = givenFields(command.parameters.values(), type.attributes);
  const isDefault = defaultObjectOf(command) === ref.name;
  return (draft) => {
    const before = currentFields(draft, command, type, ref);
    const fields = { ...modelFields(draft, command, type, ref), ...given };
    if (type.kind === "channel" && (!fields.type || (before && before.type !== fields.type))) {
      const rule = fields.type ? "cannot change. Delete the channel first." : "is needed: SDR or RCVR.";
      throw new CommandError(command.parameters.get("CHLTYPE") ?? command, `CHLTYPE ${rule}`);
    }
    try {
      if (isDefault) saveDefaultObject(draft, command, ref, fields);
      else type.save(draft, ref, fields);
    } catch (error) {
      throw inScriptTerms(error, command, type);
    }
    if (!before) return { outcome: "created" };
    if (command.parameters.has("TRIGGER") && !isDefault) enableAgain(draft, ref);
    return outcomeOf(type, before, currentFields(draft, command, type, ref) ?? {});
  };
}

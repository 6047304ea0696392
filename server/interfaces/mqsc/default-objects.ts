import { isDeepStrictEqual } from "node:util";
import type { Draft } from "../../catalog/draft.ts";
import type { Entry, Lookup } from "../../catalog/kinds.ts";
import { defineManager } from "../../catalog/managers/define-manager.ts";
import type { ManagerRef } from "../../catalog/refs.ts";
import type { MQSC_DEFAULT_OBJECTS } from "../../catalog/settings/manager.ts";
import { Refusal } from "../../platform/errors.ts";
import { givenFields } from "./attributes.ts";
import type { Command } from "./command.ts";
import type { Fields } from "./object-type.ts";
import { OBJECT_TYPES, type TypeName } from "./object-types.ts";
import { readLine } from "./read-statements.ts";

// In IBM MQ, DEFINE takes what it is not given from an object such as SYSTEM.DEFAULT.LOCAL.QUEUE. Here those are not
// objects: the manager's `mqscDefaults` holds, as MQSC text, the attributes in which each differs from our own defaults.

type DefaultObject = (typeof MQSC_DEFAULT_OBJECTS)[number];

const DEFAULT_OBJECTS: Record<DefaultObject, { type: TypeName; channelType?: string; fields?: Fields }> = {
  "SYSTEM.DEFAULT.LOCAL.QUEUE": { type: "QLOCAL" },
  "SYSTEM.DEFAULT.REMOTE.QUEUE": { type: "QREMOTE" },
  "SYSTEM.DEFAULT.ALIAS.QUEUE": { type: "QALIAS" },
  "SYSTEM.DEFAULT.PROCESS": { type: "PROCESS" },
  "SYSTEM.DEF.SENDER": { type: "CHANNEL", channelType: "SDR", fields: { type: "sender" } },
  "SYSTEM.DEF.RECEIVER": { type: "CHANNEL", channelType: "RCVR", fields: { type: "receiver" } },
};

export function isDefaultObject(name: string, types: readonly string[]): name is DefaultObject {
  return Object.hasOwn(DEFAULT_OBJECTS, name) && types.includes(DEFAULT_OBJECTS[name as DefaultObject].type);
}

/** The one that the command's object inherits from, or is. A channel without CHLTYPE may have none. */
export function defaultObjectOf({ type, name, parameters }: Command): DefaultObject | undefined {
  if (isDefaultObject(name, [type])) return name;
  const channelType = parameters.get("CHLTYPE")?.values?.[0]?.toUpperCase();
  return (Object.keys(DEFAULT_OBJECTS) as DefaultObject[]).find(
    (it) => DEFAULT_OBJECTS[it].type === type && DEFAULT_OBJECTS[it].channelType === channelType,
  );
}

function entryOf(name: DefaultObject, manager: string, fields: Fields): Entry {
  const type = OBJECT_TYPES[DEFAULT_OBJECTS[name].type];
  const all = { ...type.initial, ...DEFAULT_OBJECTS[name].fields, ...fields };
  // The input has the object's name beside its settings, and other objects must not inherit that.
  const { name: _name, manager: _manager, ...settings } = type.settingsOf({ name, manager }, all) as Fields;
  return { kind: type.kind, name, manager, settings, sealed: null } as Entry;
}

function storedFields(lookup: Lookup, name: DefaultObject, manager: string): Fields {
  const { attributes } = OBJECT_TYPES[DEFAULT_OBJECTS[name].type];
  const { parameters = [], fault } =
    readLine(lookup.find("manager", manager)?.settings.mqscDefaults?.[name] ?? "") ?? {};
  const unknown = parameters.find((parameter) => !attributes[parameter.name]);
  const cause = fault?.message ?? (unknown && `There is no attribute "${unknown.name}".`);
  if (cause) throw new Refusal("invalid_request", `The manager's mqscDefaults for ${name} cannot be read. ${cause}`);
  return givenFields(parameters, attributes);
}

/** As DISPLAY shows it. */
export function defaultEntry(lookup: Lookup, { name, manager }: ManagerRef): Entry {
  return entryOf(name as DefaultObject, manager, storedFields(lookup, name as DefaultObject, manager));
}

/** What the command's object inherits. For a default object itself, all that it has. */
export function defaultFields(lookup: Lookup, command: Command, manager: string): Fields {
  const type = OBJECT_TYPES[command.type as TypeName];
  const name = defaultObjectOf(command);
  if (name === command.name) return type.fieldsOf(lookup, defaultEntry(lookup, { name, manager }));
  return { ...type.initial, ...(name && storedFields(lookup, name, manager)) };
}

export function saveDefaultObject(draft: Draft, command: Command, { manager }: ManagerRef, fields: Fields): void {
  const name = command.name as DefaultObject;
  const type = OBJECT_TYPES[DEFAULT_OBJECTS[name].type];
  const [ours, wanted] = [{}, fields].map((given) => type.fieldsOf(draft, entryOf(name, manager, given)));
  const written = Object.entries(type.attributes).flatMap(([keyword, { field, show }]) => {
    if (!show || isDeepStrictEqual(ours?.[field], wanted?.[field])) return [];
    return keyword === "TRIGGER" ? keyword : `${keyword}(${quotedIfNeeded(show(wanted?.[field]))})`;
  });
  const { mqscDefaults, ...settings } = draft.get("manager", { name: manager }).settings;
  const all = Object.entries({ ...mqscDefaults, [name]: written.join(" ") }).filter(([, text]) => text);
  defineManager(draft, {
    ...settings,
    name: manager,
    ...(all.length > 0 && { mqscDefaults: Object.fromEntries(all) }),
  });
}

function quotedIfNeeded(value: string): string {
  return /^[A-Z\d._]+$/.test(value) ? value : `'${value.replaceAll("'", "''") || " "}'`;
}

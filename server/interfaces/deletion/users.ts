import type { Catalog } from "../../catalog/catalog.ts";
import { type Entry, type Kind, keyOf, type Ref, settingsSchemas } from "../../catalog/kinds.ts";
import { homeOf, ROLES, referencesOf, usesOf } from "../../catalog/references.ts";
import { partnerOf } from "../../delivery/channels/find-channels.ts";

export interface User {
  entry: Entry;
  /** What it does with the object, to follow its name in a sentence: "puts to it". */
  how: string;
}

function usersOfManager(catalog: Catalog, name: string): User[] {
  return (Object.keys(settingsSchemas) as Kind[])
    .flatMap((kind): Entry[] => catalog.all(kind))
    .filter((entry) => homeOf(entry) !== name && referencesOf(entry).some(({ manager }) => manager === name))
    .map((entry) => ({ entry, how: `${entry.kind === "trigger" ? "watches" : "sends to"} a queue on it` }));
}

/** No setting names a receiver: a sender finds it by their common name. */
function usersOfChannel(catalog: Catalog, ref: Ref): User[] {
  const { id } = catalog.get("channel", ref);
  return catalog
    .all("channel")
    .filter((it) => it.name === ref.name && it.settings.type === "sender" && partnerOf(catalog, it)?.id === id)
    .map((entry) => ({ entry, how: "delivers to it" }));
}

function findUsers(catalog: Catalog, kind: Kind, ref: Ref): User[] {
  if (kind === "manager") return usersOfManager(catalog, ref.name);
  if (kind === "channel") return usersOfChannel(catalog, ref);
  const own = catalog.get(kind, ref);
  // A queue's triggers lose nothing by waiting for it to be made again. Behind a remote queue, messages would pile up.
  const isRemote = kind === "queue" && catalog.get(kind, ref).settings.type === "remote";
  return usesOf(catalog, kind, ref)
    .filter(({ user, role }) => user !== own && (isRemote || role !== "watches"))
    .map(({ user, role }) => ({ entry: user, how: ROLES[role] }));
}

export function userKey({ entry: { kind, name, manager }, how }: User): string {
  return `${kind} ${keyOf(kind, name, manager)} ${how}`;
}

/** The objects that would stop working without this one, always in the same order. */
export function usersOf(catalog: Catalog, kind: Kind, ref: Ref): User[] {
  const byKey = new Map(findUsers(catalog, kind, ref).map((user) => [userKey(user), user]));
  return [...byKey].sort(([a], [b]) => (a < b ? -1 : 1)).map(([, user]) => user);
}

import { z } from "zod";
import { type Entry, type Kind, settingsSchemas } from "./kinds.ts";

/** What people call an object. A topic is stored as a queue, and is never called one. */
export const ShownKind = z.enum([...(Object.keys(settingsSchemas) as Kind[]), "topic"]);
export type ShownKind = z.infer<typeof ShownKind>;

export function isTopic({ kind, settings }: Entry): boolean {
  return kind === "queue" && "type" in settings && settings.type === "topic";
}

export function shownKindOf<K extends Kind>(entry: Entry<K>): K | "topic" {
  return isTopic(entry) ? "topic" : entry.kind;
}

export function storedKindOf(kind: ShownKind): Kind {
  return kind === "topic" ? "queue" : kind;
}

/** Names an object to a person. */
export function shownRef(entry: Entry): { kind: ShownKind; name: string; manager: string } {
  return { kind: shownKindOf(entry), name: entry.name, manager: entry.manager };
}

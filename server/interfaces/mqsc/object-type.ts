import type { z } from "zod";
import type { Draft } from "../../catalog/draft.ts";
import type { Entry, Kind, Lookup } from "../../catalog/kinds.ts";
import type { ManagerRef } from "../../catalog/refs.ts";
import { invalidInput } from "../../platform/errors.ts";
import type { Attribute } from "./attributes.ts";

/** An object's settings by their dotted paths. What is absent takes its default. */
export type Fields = Record<string, unknown>;

export interface ObjectType {
  kind: Kind;
  attributes: Record<string, Attribute>;
  skipped: string[];
  /** The attributes that ALTER cannot change. */
  fixed?: string[];
  /** Those of a new object. */
  initial: Fields;
  fieldsOf(lookup: Lookup, entry: Entry): Fields;
  /** Refuses values that no object could have, without asking whether they make a whole one. */
  settingsOf(ref: ManagerRef, fields: Fields): Entry["settings"];
  /** Changes the draft only if it does not throw. */
  save(draft: Draft, ref: ManagerRef, fields: Fields): void;
  remove?(draft: Draft, ref: ManagerRef): void;
}

export function inputOf<Input extends z.ZodObject>(
  input: Input,
  fields: Fields,
  ref: { name: string },
): z.output<Input> {
  const parsed = input.safeParse({ ...fields, ...ref });
  if (!parsed.success) throw invalidInput(parsed.error);
  return parsed.data;
}

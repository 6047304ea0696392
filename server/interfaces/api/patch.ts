import { z } from "zod";
import { invalidInput } from "../../platform/errors.ts";

type Fields = Record<string, unknown>;

/** Zod's own `partial` keeps defaults, which would reset every setting that a patch leaves out. */
function withoutDefaults(schema: z.ZodType): z.ZodType {
  if (schema instanceof z.ZodDefault || schema instanceof z.ZodPrefault || schema instanceof z.ZodOptional)
    return withoutDefaults(schema.unwrap() as z.ZodType);
  if (schema instanceof z.ZodNullable) return withoutDefaults(schema.unwrap() as z.ZodType).nullable();
  if (!(schema instanceof z.ZodObject)) return schema;
  const fields = Object.entries(schema.shape as Record<string, z.ZodType>);
  return z.strictObject(Object.fromEntries(fields.map(([key, field]) => [key, withoutDefaults(field).optional()])));
}

/** A subscription's webhook is the one group of settings that has a required field. */
type Changes<Settings> = {
  [Key in keyof Settings]?: Key extends "webhook" ? Partial<Settings[Key]> : Settings[Key];
};

type Patch<Input extends z.ZodObject> = z.ZodType<
  Partial<z.input<Input>> & Pick<z.output<Input>, ("name" | "manager") & keyof z.output<Input>>,
  Changes<z.input<Input>> & { name: string }
>;

/** The input of a PATCH, from that of the PUT: the object's name, and any of its settings. */
export function patchOf<Input extends z.ZodObject>(input: Input): Patch<Input> {
  const { name, manager } = input.shape;
  return (withoutDefaults(input) as z.ZodObject).extend(
    manager ? { name, manager } : { name },
  ) as unknown as Patch<Input>;
}

function merge(schema: z.ZodType, base: unknown, patch: unknown): unknown {
  if (patch === undefined) return base;
  const bare = withoutDefaults(schema);
  const object = bare instanceof z.ZodNullable ? bare.unwrap() : bare;
  if (!(object instanceof z.ZodObject) || !base || !patch) return patch;
  const fields = Object.entries(object.shape as Record<string, z.ZodType>);
  const merged = fields.map(([key, field]) => [key, merge(field, (base as Fields)[key], (patch as Fields)[key])]);
  // A key with no value would make the settings differ from the stored ones, and count as a change.
  return Object.fromEntries(merged.filter(([, value]) => value !== undefined));
}

/** The input of the PUT that has the patch's effect. Groups of settings merge; lists, maps and actions are replaced. */
export function applyPatch<Input extends z.ZodObject>(input: Input, settings: object, patch: object): z.output<Input> {
  const parsed = input.safeParse(merge(input, settings, patch));
  if (!parsed.success) throw invalidInput(parsed.error);
  return parsed.data;
}

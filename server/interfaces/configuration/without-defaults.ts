import { isDeepStrictEqual } from "node:util";
import { z } from "zod";
import { isGroup } from "../../../common/field-changes.ts";

export type Fields = Record<string, unknown>;

const defaults = new WeakMap<z.ZodType, unknown>();

function defaultOf(schema: z.ZodType): unknown {
  if (!defaults.has(schema)) defaults.set(schema, schema.safeParse(undefined).data);
  return defaults.get(schema);
}

function objectSchemaOf(schema: z.ZodType, value: Fields): z.ZodObject | undefined {
  if (schema instanceof z.ZodObject) return schema;
  if (schema instanceof z.ZodDiscriminatedUnion) {
    const key = schema.def.discriminator;
    return (schema.options as z.ZodObject[]).find(({ shape }) => shape[key].safeParse(value[key]).success);
  }
  const { innerType } = schema.def as { innerType?: z.ZodType };
  return innerType && objectSchemaOf(innerType, value);
}

/** The least input that the schema turns into this value, with its keys in the schema's order. */
export function withoutDefaults(schema: z.ZodType, value: Fields): Fields {
  const shape = objectSchemaOf(schema, value)?.shape as Record<string, z.ZodType> | undefined;
  if (!shape) return value;
  const fields: Fields = {};
  for (const [key, field] of Object.entries(shape)) {
    const given = value[key];
    if (given === undefined || isDeepStrictEqual(given, defaultOf(field))) continue;
    fields[key] = isGroup(given) ? withoutDefaults(field, given) : given;
  }
  return fields;
}

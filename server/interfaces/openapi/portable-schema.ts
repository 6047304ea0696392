import { z } from "zod";
import type { Schema } from "./document.ts";

export type Direction = "input" | "output";

const LARGEST_INT32 = 2 ** 31 - 1;

/** Generated clients check what they read, so an answer states no limit that a later release might raise. */
const KEPT_IN_ANSWERS = ["type", "format", "description", "required", "deprecated"] as const;
const LIMITS = ["minimum", "maximum", "exclusiveMinimum", "minLength", "maxLength", "minItems", "maxItems"] as const;
const KEPT_IN_REQUESTS = [...KEPT_IN_ANSWERS, ...LIMITS, "default", "pattern"] as const;

function valuesOf(schema: Schema): unknown[] | undefined {
  return schema.enum ?? (schema.const === undefined ? undefined : [schema.const]);
}

/** The values by which a union's variant is recognised. */
export function tagsOf(variant: Schema, field: string): string[] {
  const schema = variant.properties?.[field] as Schema | undefined;
  return schema?.type === "string" && variant.required?.includes(field) ? ((valuesOf(schema) ?? []) as string[]) : [];
}

function discriminatorOf(variants: Schema[]): string | undefined {
  return variants[0]?.required?.find((field) => {
    const tags = variants.map((variant) => tagsOf(variant, field));
    return tags.every(({ length }) => length > 0) && new Set(tags.flat()).size === tags.flat().length;
  });
}

/** Whether a generator makes a type of it, which then needs a name. */
export function needsName({ properties, enum: values, discriminator }: Schema): boolean {
  return (properties ?? values ?? discriminator) !== undefined;
}

function orNull(schema: Schema): Schema {
  if (!needsName(schema)) return schema.type ? { ...schema, type: [schema.type, "null"].flat() as never } : schema;
  const { description, ...bare } = schema;
  return { oneOf: [bare, { type: "null" }], description };
}

function variantsOf(schema: Schema): Schema[] {
  return (schema.oneOf ?? schema.anyOf)?.flatMap(variantsOf) ?? [schema];
}

function unionOf(all: Schema[], direction: Direction, description?: string): Schema {
  const variants = all.filter(({ type }) => type !== "null");
  if (variants.length < all.length) return orNull(unionOf(variants, direction, description));
  const [first = {}] = variants;
  if (variants.length === 1) return simplify({ ...first, description: description ?? first.description }, direction);
  if (variants.every(({ type }) => type === "string")) {
    const values = variants.map(valuesOf);
    const choices = values.includes(undefined) ? undefined : (values.flat() as string[]);
    return simplify({ type: "string", enum: choices, description }, direction);
  }
  const propertyName = discriminatorOf(variants);
  const simplified = variants.map((variant) => simplify(variant, direction, propertyName));
  return {
    ...(propertyName ? { oneOf: simplified, discriminator: { propertyName } } : { anyOf: simplified }),
    description,
  };
}

/** A generated client refuses a value that its enum lacks, so an answer's choices are listed but not enforced. */
function choicesOf(values: string[], direction: Direction, description?: string): Schema {
  if (direction === "input") return { enum: values };
  const known = `Known values: ${values.join(", ")}.`;
  return { "x-extensible-enum": values, description: description ? `${description} ${known}` : known };
}

function simplify(schema: Schema, direction: Direction, discriminator?: string): Schema {
  if (schema.oneOf ?? schema.anyOf) {
    const union = unionOf(variantsOf(schema), direction, schema.description);
    return direction === "input" && schema.default !== undefined ? { ...union, default: schema.default } : union;
  }
  const { type, properties, items, additionalProperties: mapValues, minimum = -Infinity, maximum = Infinity } = schema;
  const simple: Schema = {};
  for (const key of direction === "input" ? KEPT_IN_REQUESTS : KEPT_IN_ANSWERS)
    if (schema[key] !== undefined) simple[key] = schema[key] as never;
  if (minimum === Number.MIN_SAFE_INTEGER) delete simple.minimum;
  if (maximum === Number.MAX_SAFE_INTEGER) delete simple.maximum;
  // A format says it better than its pattern, and Python cannot compile Unicode classes.
  if (simple.format || simple.pattern?.includes("\\p{")) delete simple.pattern;
  // Without a format, generators choose 32 bits, which counts of bytes outgrow.
  if (type?.includes("integer")) {
    const small = direction === "input" && minimum >= -LARGEST_INT32 && maximum <= LARGEST_INT32;
    simple.format = small ? "int32" : "int64";
  }
  if (type?.includes("number")) simple.format = "double";
  const values = type === "string" && valuesOf(schema);
  if (values) Object.assign(simple, choicesOf(values as string[], direction, schema.description));
  if (items) simple.items = simplify(items as Schema, direction);
  if (properties) {
    delete simple.default;
    simple.properties = {};
    for (const [name, field] of Object.entries(properties))
      simple.properties[name] = simplify(field as Schema, name === discriminator ? "input" : direction);
  } else if (typeof mapValues === "object") simple.additionalProperties = simplify(mapValues, direction);
  return simple;
}

/** Converting is most of the time that the document takes, and many procedures share a schema. */
const converted = { input: new WeakMap<z.ZodType, Schema>(), output: new WeakMap<z.ZodType, Schema>() };

/** JSON Schema in the few forms that generators agree on, with nothing named yet. A recursive part is any value. */
export function portableSchema(schema: z.ZodType, direction: Direction): Schema {
  const portable =
    converted[direction].get(schema) ??
    simplify(z.toJSONSchema(schema, { io: direction, unrepresentable: "any" }), direction);
  converted[direction].set(schema, portable);
  return portable;
}

/** A URL has no way to write null. */
export function withoutNull({ oneOf, ...schema }: Schema): Schema {
  if (Array.isArray(schema.type)) schema.type = schema.type[0];
  if (schema.default === null) delete schema.default;
  return { ...oneOf?.[0], ...schema };
}

import type { Schema } from "../../server/interfaces/openapi/document.ts";

/** One value of an input or an answer, however deep it lies. */
export interface Field {
  path: string[];
  /** `object` has fields of its own, which follow it; `map` has any keys. */
  type: "string" | "number" | "boolean" | "object" | "map" | "any";
  list: boolean;
  nullable: boolean;
  required: boolean;
  choices: string[];
  default?: unknown;
  description?: string;
}

function variantsOf(schema: Schema): Schema[] {
  const variants = schema.anyOf ?? schema.oneOf;
  if (variants) return variants.flatMap(variantsOf);
  return Array.isArray(schema.type) ? schema.type.map((type) => ({ ...schema, type })) : [schema];
}

function typeOf({ type, properties }: Schema): Field["type"] {
  if (type === "object") return properties ? "object" : "map";
  if (type === "integer") return "number";
  return type === "string" || type === "number" || type === "boolean" ? type : "any";
}

/** The fields of all of a union's variants, merged. A field is required only if every variant requires it. */
function membersOf(variants: Schema[], path: string[]): Field[] {
  const names = new Set(variants.flatMap(({ properties = {} }) => Object.keys(properties)));
  return [...names].flatMap((name) => {
    const schemas = variants.flatMap(({ properties = {} }): Schema[] =>
      name in properties ? [properties[name] as Schema] : [],
    );
    const required = variants.every((variant) => variant.required?.includes(name));
    return describe(schemas, [...path, name], required);
  });
}

function describe(schemas: Schema[], path: string[], required: boolean): Field[] {
  const all = schemas.flatMap(variantsOf);
  const present = all.filter(({ type }) => type !== "null");
  const list = present.some(({ type }) => type === "array");
  const values = list ? present.flatMap(({ items = {} }) => variantsOf(items as Schema)) : present;
  const [type = "any", ...otherTypes] = new Set(values.map(typeOf));
  const choices = values.map((it) => it.enum ?? it["x-extensible-enum"]);
  // The OpenAPI document also lists an answer's choices in its description, for generated code. That list is cut off.
  const descriptions = [...schemas, ...present].map((it) => it.description?.replace(/ ?Known values: .*$/, ""));
  const field: Field = {
    path,
    type: otherTypes.length > 0 ? "any" : type,
    list,
    nullable: present.length < all.length,
    required,
    choices: choices.includes(undefined) ? [] : [...new Set(choices.flat().map(String))],
    default: schemas[0]?.default,
    description: descriptions.find(Boolean),
  };
  return [field, ...(field.type === "object" ? membersOf(values, path) : [])];
}

export function fieldsOf(schema: Schema = {}): Field[] {
  return membersOf(variantsOf(schema), []);
}

import { z } from "zod";

type Convert = (text: string) => unknown;
type JsonSchema = z.core.JSONSchema.JSONSchema;

const asText: Convert = (text) => text;

/** Text that is not of the type stays text, and the schema then refuses it by name. */
const converters: Record<string, Convert> = {
  boolean: (text) => (/^(true|false)$/i.test(text) ? text.toLowerCase() === "true" : text),
  number: (text) => (/^-?\d+(\.\d+)?$/.test(text) ? Number(text) : text),
};

function typeOf(schema: JsonSchema): string {
  const type = [schema.type ?? schema.anyOf?.[0]?.type].flat()[0] ?? "string";
  return type === "integer" ? "number" : type;
}

/** Gives the values of a query string the types that the schema's fields have. */
export function queryReader(schema: z.ZodType): (query: unknown) => Record<string, unknown> {
  const { properties = {} } = z.toJSONSchema(schema, { io: "input", unrepresentable: "any" });
  const types = new Map(Object.entries(properties).map(([key, field]) => [key, typeOf(field as JsonSchema)]));
  return (query) =>
    Object.fromEntries(
      Object.entries(query as Record<string, string | string[]>).map(([key, value]) => {
        const type = types.get(key) ?? "string";
        return [
          key,
          type === "array" ? [value].flat() : Array.isArray(value) ? value : (converters[type] ?? asText)(value),
        ];
      }),
    );
}

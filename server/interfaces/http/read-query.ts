import { z } from "zod";
import { Refusal } from "../../platform/errors.ts";
import { reservedKey } from "./parse-json.ts";

type Convert = (text: string) => unknown;
type JsonSchema = z.core.JSONSchema.JSONSchema;

const asText: Convert = (text) => text;

/** Text that is not of the type stays text, and the schema then refuses it by name. */
const converters: Record<string, Convert> = {
  boolean: (text) => (/^(true|false)$/i.test(text) ? text.toLowerCase() === "true" : text),
  number: (text) => (/^-?\d+(\.\d+)?(e[+-]?\d+)?$/i.test(text) ? Number(text) : text),
};

function typeOf(schema: JsonSchema): string {
  if (schema.type === "array" && (schema.items as JsonSchema | undefined)?.enum) return "choices";
  const type = [schema.type ?? schema.anyOf?.[0]?.type].flat()[0] ?? "string";
  return type === "integer" ? "number" : type;
}

function fieldTypes(schema: z.ZodType): Map<string, string> {
  const { properties = {} } = z.toJSONSchema(schema, { io: "input", unrepresentable: "any" });
  return new Map(Object.entries(properties).map(([key, field]) => [key, typeOf(field as JsonSchema)]));
}

/** Gives the values of a query string the types that the schema's fields have. */
export function queryReader(schema: z.ZodType): (query: unknown) => Record<string, unknown> {
  // Found at first use: doing so for every route would slow each start of the server.
  let types: Map<string, string> | undefined;
  return (query) =>
    Object.fromEntries(
      Object.entries(query as Record<string, string | string[]>).map(([key, value]) => {
        types ??= fieldTypes(schema);
        const type = types.get(key) ?? "string";
        if (key === "__proto__") throw reservedKey();
        // No choice has a comma in it, so several may be given as one value.
        if (type === "choices") return [key, [value].flat().flatMap((text) => text.split(","))];
        if (type === "array") return [key, [value].flat()];
        if (Array.isArray(value))
          throw new Refusal("invalid_request", `${key}: is given more than once in the URL`, { field: key });
        return [key, (converters[type] ?? asText)(value)];
      }),
    );
}

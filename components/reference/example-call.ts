import { bodySchema, type RestOperation, takesBytes } from "../../client/reference/operations.ts";
import type { Schema } from "../../server/interfaces/openapi/document.ts";
import type { ApiCall } from "../ui/curl-line.ts";

function exampleOf(schema: Schema, name: string): unknown {
  const variant = (schema.oneOf ?? schema.anyOf)?.[0];
  if (variant) return exampleOf(variant, name);
  const { type, properties = {}, required = [], items = {} } = schema;
  const given = schema.enum?.[0];
  if (given !== undefined) return given;
  if (type === "object") {
    // A message needs one of two optional fields.
    const shown = name === "messages" ? ["body"] : required;
    return Object.fromEntries(shown.map((key) => [key, exampleOf((properties[key] ?? {}) as Schema, key)]));
  }
  if (type === "array") return [exampleOf(items as Schema, name)];
  if (type === "integer" || type === "number") return schema.minimum ?? 1;
  if (type === "boolean") return true;
  if (schema.format === "date-time") return "2027-01-01T00:00:00Z";
  return name.toUpperCase();
}

/** The least call that the operation takes, with capitals for what the reader must fill in. */
export function exampleCall(operation: RestOperation): ApiCall {
  const query = operation.parameters
    .filter((parameter) => parameter.in === "query" && parameter.required)
    .map(({ name, schema }) => `${name}=${exampleOf(schema, name)}`);
  const path = operation.path.replaceAll(/\{(\w+)\}/g, (_whole, name: string) => name.toUpperCase());
  const schema = bodySchema(operation);
  return {
    method: operation.method as ApiCall["method"],
    path: query.length > 0 ? `${path}?${query.join("&")}` : path,
    body: takesBytes(operation) ? "Hello" : schema && exampleOf(schema, ""),
  };
}

import { z } from "zod";
import type { Schema } from "./document.ts";

const COMPONENTS = "#/components/schemas/";

function tidy({ jsonSchema }: { jsonSchema: z.core.JSONSchema.BaseSchema }, io: "input" | "output"): void {
  if (jsonSchema.minimum === Number.MIN_SAFE_INTEGER) delete jsonSchema.minimum;
  if (jsonSchema.maximum === Number.MAX_SAFE_INTEGER) delete jsonSchema.maximum;
  // An answer may gain fields, and a generated client must not refuse it then.
  if (io === "output" && jsonSchema.additionalProperties === false) delete jsonSchema.additionalProperties;
}

/** Turns Zod schemas into JSON Schema, and gathers the parts that must be referred to by name. */
export class Schemas {
  readonly components: Record<string, Schema> = {};

  of(schema: z.ZodType, io: "input" | "output", name: string): Schema {
    const whole = z.toJSONSchema(schema, { io, unrepresentable: "any", override: (part) => tidy(part, io) });
    const own = `${name}.${io}`;
    let recursive = false;
    // Zod's references start from the schema, and OpenAPI's from the document.
    const moved = JSON.stringify(whole, (key, value: unknown) => {
      if (key !== "$ref" || typeof value !== "string") return value;
      recursive ||= value === "#";
      return COMPONENTS + value.replace("#/$defs/", "#.").replace("#", own);
    });
    const { $schema: _dialect, $defs = {}, ...converted } = JSON.parse(moved) as Schema;
    for (const [part, definition] of Object.entries($defs)) this.components[`${own}.${part}`] = definition;
    if (recursive) this.components[own] = converted;
    return converted;
  }

  named(schema: z.ZodType, name: string): Schema {
    this.components[name] ??= this.of(schema, "output", name);
    return { $ref: COMPONENTS + name };
  }
}

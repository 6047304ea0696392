import { z } from "zod";
import { FILE_SECTIONS, type FileSection } from "./file-sections.ts";
import { SecretReference } from "./secret-references.ts";

export const FILE_VERSION = 1;

export const Version = z.literal([FILE_VERSION, `${FILE_VERSION}`], {
  error: `must be ${FILE_VERSION}. Begin the file with "version: 1".`,
});

type JsonSchema = z.core.JSONSchema.JSONSchema;

function jsonSchemaOf(schema: z.ZodType): JsonSchema {
  const { $schema: _dialect, ...rest } = z.toJSONSchema(schema, { io: "input", target: "draft-7" });
  return rest;
}

function referToSecret(schema: JsonSchema, [key = "", ...rest]: string[]): void {
  for (const { properties } of (schema.oneOf ?? schema.anyOf ?? [schema]) as JsonSchema[]) {
    if (!properties?.[key]) continue;
    if (rest.length > 0) referToSecret(properties[key] as JsonSchema, rest);
    else properties[key] = jsonSchemaOf(SecretReference);
  }
}

function sectionSchema({ input, secrets }: FileSection): JsonSchema {
  const items = jsonSchemaOf(input);
  for (const path of secrets) referToSecret(items, path.split("."));
  return { anyOf: [{ type: "array", items }, { type: "null" }] };
}

/** Draft 7, which editors support best. */
export function fileSchema(): JsonSchema {
  const sections = Object.fromEntries(FILE_SECTIONS.map((section) => [section.key, sectionSchema(section)]));
  return {
    $schema: "http://json-schema.org/draft-07/schema#",
    title: "Signalbox configuration",
    type: "object",
    properties: { version: jsonSchemaOf(Version), ...sections },
    required: ["version"],
    additionalProperties: false,
  };
}

import type { z } from "zod";

export type Schema = z.core.JSONSchema.JSONSchema;
export type Content = Record<string, { schema: Schema }>;

export interface Parameter {
  name: string;
  in: "path" | "query" | "header";
  required?: boolean;
  description?: string;
  schema: Schema;
}

export interface Operation {
  operationId: string;
  summary: string;
  description?: string;
  tags: string[];
  security?: Record<string, []>[];
  "x-permission"?: string;
  parameters: Parameter[];
  requestBody?: { required?: boolean; content: Content };
  responses: Record<
    string,
    { description: string; headers?: Record<string, Pick<Parameter, "description" | "schema">>; content: Content }
  >;
}

/** As much of OpenAPI 3.1 as Signalbox uses. */
export interface OpenApiDocument {
  openapi: "3.1.0";
  info: { title: string; version: string; description: string };
  servers: { url: string }[];
  security: Record<string, []>[];
  paths: Record<string, Record<string, Operation>>;
  components: {
    schemas: Record<string, Schema>;
    securitySchemes: Record<string, { type: "http"; scheme: "bearer"; description: string }>;
  };
}

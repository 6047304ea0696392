import type { z } from "zod";

export type Schema = z.core.JSONSchema.JSONSchema & {
  discriminator?: { propertyName: string; mapping?: Record<string, string> };
  /** The values of an answer's field that are known today. */
  "x-extensible-enum"?: string[];
};

export interface Media {
  schema: Schema;
}
export type Content = Record<string, Media>;

export interface Parameter {
  name: string;
  in: "path" | "query" | "header";
  required?: boolean;
  description?: string;
  schema: Schema;
}

export interface Answer {
  description: string;
  headers?: Record<string, Pick<Parameter, "description" | "schema">>;
  content: Content;
}

export interface Operation {
  operationId: string;
  summary: string;
  description?: string;
  tags: string[];
  security?: Record<string, []>[];
  "x-permission"?: string;
  /** Such as `queues.put`. The command line takes its verbs from this. */
  "x-procedure"?: string;
  parameters: Parameter[];
  requestBody?: { description?: string; required?: boolean; content: Content };
  /** The first is that of success. */
  responses: Record<string, Answer | { $ref: string }>;
}

/** As much of OpenAPI 3.1 as Signalbox uses. */
export interface OpenApiDocument {
  openapi: "3.1.0";
  info: { title: string; version: string; description: string; license: { name: string; identifier: string } };
  servers: { url: string }[];
  security: Record<string, []>[];
  tags: { name: string; description: string }[];
  paths: Record<string, Record<string, Operation>>;
  components: {
    schemas: Record<string, Schema>;
    responses: Record<string, Answer>;
    securitySchemes: Record<string, { type: "http"; scheme: "bearer"; description: string }>;
  };
}

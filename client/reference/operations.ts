import type {
  Answer,
  OpenApiDocument,
  Operation,
  Parameter,
  Schema,
} from "../../server/interfaces/openapi/document.ts";
import { type Field, fieldsOf } from "./fields.ts";
import { referenceResolver } from "./references.ts";

/** An operation of the OpenAPI document, as the command line and the reference page need it: with no `$ref`. */
export interface RestOperation extends Operation {
  /** Such as `queues.put`. */
  procedure: string;
  method: string;
  path: string;
  /** The first segment of its path, after /v1. The times of a cron expression count as `schedules`. */
  group: string;
  responses: Record<string, Answer>;
}

/** The document's operations: all of them, or those of the group `only`. */
export function operationsOf(document: OpenApiDocument, only?: string): RestOperation[] {
  const resolve = referenceResolver(document);
  return Object.entries(document.paths).flatMap(([path, methods]) => {
    const group = /^\/v1\/([^/]+)/.exec(path)?.[1]?.replace("schedule-times", "schedules") ?? "";
    if (only !== undefined && group !== only) return [];
    return Object.entries(methods).map(([method, operation]) => ({
      ...(resolve(operation) as Operation & Pick<RestOperation, "responses">),
      procedure: operation["x-procedure"] ?? operation.operationId,
      method: method.toUpperCase(),
      path,
      group,
    }));
  });
}

export function parameterFields({ parameters }: Operation, place: Parameter["in"]): Field[] {
  const here = parameters.filter((parameter) => parameter.in === place);
  return fieldsOf({
    properties: Object.fromEntries(here.map(({ name, schema, description }) => [name, { ...schema, description }])),
    required: here.filter(({ required }) => required).map(({ name }) => name),
  });
}

export function bodySchema({ requestBody }: Operation): Schema | undefined {
  return requestBody?.content["application/json"]?.schema;
}

export function takesBytes({ requestBody }: Operation): boolean {
  return requestBody?.content["application/octet-stream"] !== undefined;
}

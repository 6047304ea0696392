import type { OpenApiDocument, Operation, Parameter, Schema } from "../../server/interfaces/openapi/document.ts";
import { type Field, fieldsOf } from "./fields.ts";

/** An operation of the OpenAPI document, as the command line and the reference page need it. */
export interface RestOperation extends Operation {
  method: string;
  path: string;
  group: string;
}

export function operationsOf({ paths }: OpenApiDocument): RestOperation[] {
  return Object.entries(paths).flatMap(([path, methods]) =>
    Object.entries(methods).map(([method, operation]) => ({
      ...operation,
      method: method.toUpperCase(),
      path,
      group: operation.tags[0] ?? "",
    })),
  );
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
  return requestBody?.content["*/*"] !== undefined;
}

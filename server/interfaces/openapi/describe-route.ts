import type { z } from "zod";
import type { Answer, Content, Operation, Parameter, Schema } from "./document.ts";
import { operationIdOf } from "./operation-id.ts";
import { portableSchema, withoutNull } from "./portable-schema.ts";
import { tagOf } from "./tags.ts";

export interface Route {
  /** Such as `queues.put`. */
  id: string;
  /** Such as `GET /v1/queues/:name`. */
  rest: string;
  summary: string;
  description?: string;
  /** Without one, the route takes no token. */
  permission?: string;
  /** With "customer", it takes the token of a link to the portal, and no API token. */
  reach?: string;
  input?: z.ZodType;
  output?: z.ZodType;
  /** If the answer is not JSON. */
  answerType?: string;
  status?: number;
  /** A status of failure that comes with the same answer, and not with a problem. */
  failureStatus?: number;
  textField?: string;
  /** The body is any bytes, so the input is all in the URL. */
  rawBody?: boolean;
  headers?: Record<string, string>;
  versioned?: boolean;
}

const CONDITION_HEADERS = {
  "If-Match": "The object's ETag, as you read it. If it has changed or gone since, nothing is done.",
  "If-None-Match": "With *, nothing is done if the object exists.",
};

const ETAG_HEADER = { ETag: { description: "The answer's etag, in quotes.", schema: { type: "string" } } } as const;

/** Generators take this one type for bytes. Given a choice of types, they would encode the bytes as JSON. */
const BYTES: Operation["requestBody"] = {
  description: "Any bytes, with any Content-Type.",
  required: true,
  content: { "application/octet-stream": { schema: { type: "string", format: "binary" } } },
};

const PROBLEM = { $ref: "#/components/responses/Problem" };

function inputOf(route: Route): Pick<Operation, "parameters" | "requestBody"> {
  const { rest, input, rawBody, textField, versioned, headers = versioned ? CONDITION_HEADERS : {} } = route;
  const whole = input ? portableSchema(input, "input") : {};
  const { properties = {}, required = [] } = whole;
  const inPath = (name: string): boolean => rest.split("/").includes(`:${name}`);
  const allInUrl = rawBody || /^(GET|DELETE) /.test(rest);
  const inUrl = (name: string): boolean => allInUrl || inPath(name) || name === "manager";
  const fields = Object.entries(properties as Record<string, Schema>);
  const parameters: Parameter[] = fields
    .filter(([name]) => inUrl(name))
    .map(([name, { description, ...schema }]) => ({
      name,
      in: inPath(name) ? "path" : "query",
      required: inPath(name) || required.includes(name),
      description,
      schema: withoutNull(schema),
    }));
  for (const [name, description] of Object.entries(headers))
    parameters.push({ name, in: "header", description, schema: { type: "string" } });
  if (rawBody) return { parameters, requestBody: BYTES };

  const inBody = fields.filter(([name]) => !inUrl(name));
  if (inBody.length === 0) return { parameters };
  const needed = required.filter((name) => !inUrl(name));
  const content: Content = {
    "application/json": {
      schema: { ...whole, properties: Object.fromEntries(inBody), required: needed.length > 0 ? needed : undefined },
    },
  };
  if (textField) content["text/plain"] = { schema: { type: "string", description: `The field ${textField}.` } };
  return { parameters, requestBody: { required: needed.length > 0, content } };
}

function accessTo({ permission, reach }: Route): Pick<Operation, "security" | "x-permission"> {
  if (reach === "customer") return { security: [{ portalLink: [] }] };
  return permission ? { "x-permission": permission } : { security: [] };
}

function responsesOf(route: Route): Operation["responses"] {
  const { rest, output, status = 200, failureStatus, answerType = "application/json", permission, versioned } = route;
  const untyped: Schema = answerType === "application/json" ? { type: "object" } : { type: "string" };
  const schema = output ? portableSchema(output, "output") : untyped;
  const done: Answer = {
    description: "Done.",
    ...(schema.properties?.etag && { headers: ETAG_HEADER }),
    content: { [answerType]: { schema } },
  };
  return {
    [status]: done,
    400: PROBLEM,
    ...(permission && { 401: PROBLEM }),
    ...(rest.includes(":") && { 404: PROBLEM }),
    ...(versioned && { 412: PROBLEM }),
    ...(failureStatus && { [failureStatus]: { description: "Failed.", content: { [answerType]: { schema } } } }),
    default: PROBLEM,
  };
}

/** Its schemas are written in place, and get their names once all routes are described. */
export function describeRoute(route: Route): Operation {
  const { id, rest, summary, description } = route;
  return {
    operationId: operationIdOf(rest, summary),
    summary,
    description,
    tags: [tagOf(rest)],
    "x-procedure": id,
    ...accessTo(route),
    ...inputOf(route),
    responses: responsesOf(route),
  };
}

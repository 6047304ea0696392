import type { z } from "zod";
import { Problem } from "../api/problem.ts";
import type { Content, Operation, Parameter, Schema } from "./document.ts";
import type { Schemas } from "./schemas.ts";

export interface Route {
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

function inputOf(route: Route, schemas: Schemas): Pick<Operation, "parameters" | "requestBody"> {
  const { id, rest, input, rawBody, textField, versioned, headers = versioned ? CONDITION_HEADERS : {} } = route;
  const whole = input ? schemas.of(input, "input", id) : {};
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
      schema,
    }));
  for (const [name, description] of Object.entries(headers))
    parameters.push({ name, in: "header", description, schema: { type: "string" } });
  if (rawBody) return { parameters, requestBody: { content: { "*/*": { schema: {} } } } };

  const inBody = fields.filter(([name]) => !inUrl(name));
  if (inBody.length === 0) return { parameters };
  const needed = required.filter((name) => !inUrl(name));
  const content: Content = {
    "application/json": { schema: { ...whole, properties: Object.fromEntries(inBody), required: needed } },
  };
  if (textField) content["text/plain"] = { schema: { type: "string", description: `The field ${textField}.` } };
  return { parameters, requestBody: { required: needed.length > 0, content } };
}

function accessTo({ permission, reach }: Route): Pick<Operation, "security" | "x-permission"> {
  if (reach === "customer") return { security: [{ portalLink: [] }] };
  return permission ? { "x-permission": permission } : { security: [] };
}

export function describeRoute(route: Route, schemas: Schemas): Operation {
  const { id, rest, summary, description, output, status = 200, answerType = "application/json" } = route;
  const input = inputOf(route, schemas);
  const schema = output ? schemas.of(output, "output", id) : {};
  const problem = { "application/problem+json": { schema: schemas.named(Problem, "Problem") } };
  return {
    operationId: id,
    summary,
    description,
    tags: [/\/v1\/([\w-]+)(\/|$)/.exec(rest)?.[1] ?? "service"],
    ...accessTo(route),
    ...input,
    responses: {
      [status]: {
        description: "Done.",
        ...(schema.properties?.etag && { headers: ETAG_HEADER }),
        content: { [answerType]: { schema } },
      },
      ...(route.versioned && { 412: { description: "If-Match or If-None-Match did not hold.", content: problem } }),
      default: { description: "Refused or failed. The code says why.", content: problem },
    },
  };
}

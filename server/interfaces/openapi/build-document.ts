import type { AnyRouter } from "@trpc/server";
import { describeProcedures } from "../api/describe-procedures.ts";
import { Problem } from "../api/problem.ts";
import { describeRoute, type Route } from "./describe-route.ts";
import type { Answer, OpenApiDocument } from "./document.ts";
import { SchemaNames } from "./name-schemas.ts";
import { otherRoutes } from "./other-routes.ts";
import { portableSchema } from "./portable-schema.ts";
import { describeTags } from "./tags.ts";

const DESCRIPTION =
  "Objects are addressed by name. In a name, write / as %2F and % as %25. " +
  "A request's unknown field is refused. An answer may gain fields, and its fields may gain values.";

function problemAnswer(names: SchemaNames): Answer {
  const place = { key: "Problem", name: "Problem", stem: "Problem", suffix: "" } as const;
  return {
    description: "Refused or failed. The code says why.",
    headers: { "Retry-After": { description: "Seconds to wait, if waiting can help.", schema: { type: "string" } } },
    content: { "application/problem+json": { schema: names.refer(portableSchema(Problem, "output"), place) } },
  };
}

export function buildDocument(router: AnyRouter, url: string, names = new SchemaNames()): OpenApiDocument {
  const procedures = describeProcedures(router).flatMap(({ path, meta, input, output }): Route[] =>
    meta.rest ? [{ ...meta, rest: meta.rest, id: path, input, output }] : [],
  );
  const paths: OpenApiDocument["paths"] = {};
  const operations = [...procedures, ...otherRoutes].map((route) => {
    const [method = "", pattern = ""] = route.rest.split(" ");
    const path = pattern.replaceAll(/:(\w+)/g, "{$1}");
    const operation = describeRoute(route);
    paths[path] = { ...paths[path], [method.toLowerCase()]: operation };
    return operation;
  });
  const responses = { Problem: problemAnswer(names) };
  names.nameAll(paths);
  return {
    openapi: "3.1.0",
    info: { title: "Signalbox", version: "1", description: DESCRIPTION, license: { name: "MIT", identifier: "MIT" } },
    servers: [{ url }],
    security: [{ token: [] }],
    tags: describeTags(operations.flatMap(({ tags }) => tags)),
    paths,
    components: {
      schemas: names.components,
      responses,
      securitySchemes: {
        token: { type: "http", scheme: "bearer", description: "An API token." },
        portalLink: { type: "http", scheme: "bearer", description: "The token of a customer's link to the portal." },
      },
    },
  };
}

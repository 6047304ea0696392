import type { AnyRouter } from "@trpc/server";
import { describeProcedures } from "../api/describe-procedures.ts";
import { describeRoute, type Route } from "./describe-route.ts";
import type { OpenApiDocument } from "./document.ts";
import { otherRoutes } from "./other-routes.ts";
import { Schemas } from "./schemas.ts";

export function buildDocument(router: AnyRouter, url: string): OpenApiDocument {
  const procedures = describeProcedures(router).flatMap(({ path, meta, input, output }): Route[] =>
    meta.rest ? [{ ...meta, rest: meta.rest, id: path, input, output }] : [],
  );
  const schemas = new Schemas();
  const paths: OpenApiDocument["paths"] = {};
  for (const route of [...procedures, ...otherRoutes]) {
    const [method = "", pattern = ""] = route.rest.split(" ");
    const path = pattern.replaceAll(/:(\w+)/g, "{$1}");
    paths[path] = { ...paths[path], [method.toLowerCase()]: describeRoute(route, schemas) };
  }
  return {
    openapi: "3.1.0",
    info: {
      title: "Signalbox",
      version: "1",
      description: "Objects are addressed by name. In a name, write / as %2F and % as %25.",
    },
    servers: [{ url }],
    security: [{ token: [] }],
    paths,
    components: {
      schemas: schemas.components,
      securitySchemes: {
        token: { type: "http", scheme: "bearer", description: "An API token." },
        portalLink: { type: "http", scheme: "bearer", description: "The token of a customer's link to the portal." },
      },
    },
  };
}

import type { AnyRouter } from "@trpc/server";
import type { FastifyInstance, FastifyRequest } from "fastify";
import { Refusal } from "../../platform/errors.ts";
import { describeProcedures, type ProcedureInfo } from "../api/describe-procedures.ts";
import type { Services } from "../api/services.ts";
import { Answer } from "./answer.ts";
import type { BackPressure } from "./back-pressure.ts";
import { contextOf, visitOf } from "./context.ts";
import { byTenantOrCustomer, procedureContext } from "./procedure-route.ts";
import { jsonObjectOf, textOf } from "./read-body.ts";
import { queryReader } from "./read-query.ts";

/** A change that cannot honour a condition is refused, so that nobody believes that it was checked. */
function conditionsOf({ meta, type }: ProcedureInfo, { headers }: FastifyRequest): object {
  const { "if-match": ifMatch, "if-none-match": ifNoneMatch } = headers;
  if (type !== "mutation" || (ifMatch ?? ifNoneMatch) === undefined) return {};
  if (meta.versioned)
    return { ...(ifMatch !== undefined && { ifMatch }), ...(ifNoneMatch !== undefined && { ifNoneMatch }) };
  throw new Refusal("invalid_request", "If-Match and If-None-Match apply only to a change of one object's settings.");
}

function inputReader(info: ProcedureInfo): (request: FastifyRequest) => object | undefined {
  const { input, meta } = info;
  if (!input) return () => undefined;
  const readQuery = queryReader(input);
  return (request) => {
    const asText = meta.textField !== undefined && !request.headers["content-type"]?.includes("json");
    const body = asText ? { [meta.textField as string]: textOf(request) } : jsonObjectOf(request);
    const addressed = { ...readQuery(request.query), ...readQuery(request.params) };
    for (const [field, value] of Object.entries(addressed)) {
      if (Object.hasOwn(body, field) && (body as Record<string, unknown>)[field] !== value) {
        throw new Refusal("invalid_request", `${field}: the body and the URL give different values`, { field });
      }
    }
    return { ...body, ...addressed, ...conditionsOf(info, request) };
  };
}

/** Serves every procedure that names a REST route. */
export function addRestRoutes(
  http: FastifyInstance,
  services: Services,
  router: AnyRouter,
  pressure: BackPressure,
): void {
  for (const info of describeProcedures(router)) {
    const { meta, path, type, procedure } = info;
    if (!meta.rest) continue;
    const [method = "", url = ""] = meta.rest.split(" ");
    const readInput = inputReader(info);
    http.route({
      method,
      url,
      config: byTenantOrCustomer(services),
      // Before the body is read, so that a stranger cannot make us hold one.
      async onRequest(request, reply) {
        if (meta.reach === "customer") await visitOf(services, request);
        else await contextOf(services, request, reply).authenticate();
      },
      async handler(request, reply) {
        const input = readInput(request);
        const answer = new Answer(pressure, reply);
        const ctx = procedureContext(services, pressure, request, reply, answer);
        const output: unknown = await procedure({
          path,
          type,
          ctx,
          getRawInput: async () => input,
          signal: undefined,
          batchIndex: 0,
        });
        const { etag } = output as { etag?: string };
        // The etag covers the settings and not the live figures beside them, so no cache may answer by it.
        if (etag) reply.headers({ etag: `"${etag}"`, "cache-control": "no-store" });
        const isText = typeof output === "string";
        const body = await answer.bodyOf(isText ? output : JSON.stringify(output));
        return reply
          .code(meta.status ?? 200)
          .type(isText ? "text/plain; charset=utf-8" : "application/json; charset=utf-8")
          .send(body);
      },
    });
  }
}

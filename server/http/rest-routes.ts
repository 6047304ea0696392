import type { AnyRouter } from "@trpc/server";
import type { FastifyInstance, FastifyRequest } from "fastify";
import { describeProcedures, type ProcedureInfo } from "../api/describe-procedures.ts";
import type { Services } from "../api/services.ts";
import { Refusal } from "../platform/errors.ts";
import { contextOf } from "./context.ts";
import { jsonObjectOf, textOf } from "./read-body.ts";
import { queryReader } from "./read-query.ts";

function inputReader({ input, meta }: ProcedureInfo): (request: FastifyRequest) => object | undefined {
  if (!input) return () => undefined;
  const readQuery = queryReader(input);
  return (request) => {
    const asText = meta.textField !== undefined && !request.headers["content-type"]?.includes("json");
    const body = asText ? { [meta.textField as string]: textOf(request) } : jsonObjectOf(request);
    const addressed = { ...readQuery(request.query), ...readQuery(request.params) };
    for (const [field, value] of Object.entries(addressed)) {
      if (field in body && (body as Record<string, unknown>)[field] !== value) {
        throw new Refusal("invalid_request", `${field}: the body and the URL give different values`, { field });
      }
    }
    return { ...body, ...addressed };
  };
}

/** Serves every procedure that names a REST route. */
export function addRestRoutes(http: FastifyInstance, services: Services, router: AnyRouter): void {
  for (const info of describeProcedures(router)) {
    const { meta, path, type, procedure } = info;
    if (!meta.rest) continue;
    const [method = "", url = ""] = meta.rest.split(" ");
    const readInput = inputReader(info);
    http.route({
      method,
      url,
      // Before the body is read, so that a stranger cannot make us hold one.
      onRequest: async (request, reply) => void (await contextOf(services, request, reply).authenticate()),
      async handler(request, reply) {
        const input = readInput(request);
        const ctx = contextOf(services, request, reply);
        const output: unknown = await procedure({
          path,
          type,
          ctx,
          getRawInput: async () => input,
          signal: undefined,
          batchIndex: 0,
        });
        return reply.code(meta.status ?? 200).send(output);
      },
    });
  }
}

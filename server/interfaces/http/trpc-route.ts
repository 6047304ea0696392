import type { AnyRouter } from "@trpc/server";
import { fetchRequestHandler } from "@trpc/server/adapters/fetch";
import type { FastifyInstance } from "fastify";
import { Refusal } from "../../platform/errors.ts";
import { problemOf } from "../api/problem.ts";
import type { Services } from "../api/services.ts";
import { Answer } from "./answer.ts";
import { attemptedBatch, BATCH_PROCEDURES } from "./attempted-put.ts";
import type { BackPressure } from "./back-pressure.ts";
import { hideNearNames } from "./hide-near-names.ts";
import { noteRefusal } from "./note-refusal.ts";
import { parseJson } from "./parse-json.ts";
import { byTenantOrCustomer, procedureContext } from "./procedure-route.ts";
import { textOf } from "./read-body.ts";

const MAX_BATCH_CALLS = 100;
const MAX_BATCH_ANSWER_CHARACTERS = 32 * 2 ** 20;

/** Limits the size of a batch's answer, since a hundred peeks at large messages would make one of gigabytes. */
function batchAnswerLimit(): (output: unknown) => void {
  let characters = 0;
  return (output) => {
    if (characters > MAX_BATCH_ANSWER_CHARACTERS)
      throw new Refusal("too_large", "The batch's answer has reached 32 MiB. Make this call on its own.");
    characters += JSON.stringify(output ?? null).length;
  };
}

export function addTrpcRoute(
  http: FastifyInstance,
  services: Services,
  router: AnyRouter,
  pressure: BackPressure,
): void {
  http.route({
    method: ["GET", "POST"],
    url: "/trpc/*",
    config: byTenantOrCustomer(services),
    async handler(request, reply) {
      const headers = { "content-type": request.headers["content-type"] ?? "" };
      const body = request.body === undefined ? undefined : textOf(request);
      // tRPC would parse it with no limit on its shape.
      if (body) parseJson(body);
      const answer = new Answer(pressure, reply);
      const response = await fetchRequestHandler({
        endpoint: "/trpc",
        req: new Request(`http://localhost${request.url}`, { method: request.method, headers, body }),
        router,
        maxBatchSize: MAX_BATCH_CALLS,
        createContext: ({ info }) => ({
          ...procedureContext(services, pressure, request, reply, answer),
          admitOutput: info.isBatchCall ? batchAnswerLimit() : undefined,
        }),
        onError({ error, path, input }) {
          hideNearNames(error, request);
          const problem = problemOf(error);
          if (problem.code === "internal") services.log.error({ err: error.cause ?? error, path }, "a request failed");
          if (BATCH_PROCEDURES.includes(path ?? "")) noteRefusal(services, reply, problem, attemptedBatch(input));
        },
      });
      const sent = await answer.bodyOf(await response.text());
      return reply.code(response.status).type("application/json").send(sent);
    },
  });
}

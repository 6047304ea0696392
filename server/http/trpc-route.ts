import type { AnyRouter } from "@trpc/server";
import { fetchRequestHandler } from "@trpc/server/adapters/fetch";
import type { FastifyInstance } from "fastify";
import { problemOf } from "../api/problem.ts";
import type { Services } from "../api/services.ts";
import { contextOf } from "./context.ts";

const MAX_BATCH_CALLS = 100;

export function addTrpcRoute(http: FastifyInstance, services: Services, router: AnyRouter): void {
  http.route({
    method: ["GET", "POST"],
    url: "/trpc/*",
    async handler(request, reply) {
      const headers = { "content-type": request.headers["content-type"] ?? "" };
      const body = request.body as Buffer<ArrayBuffer> | undefined;
      const response = await fetchRequestHandler({
        endpoint: "/trpc",
        req: new Request(`http://localhost${request.url}`, { method: request.method, headers, body }),
        router,
        maxBatchSize: MAX_BATCH_CALLS,
        createContext: () => contextOf(services, request, reply),
        onError({ error, path }) {
          if (problemOf(error).code === "internal")
            services.log.error({ err: error.cause ?? error, path }, "a request failed");
        },
      });
      return reply
        .code(response.status)
        .type("application/json")
        .send(await response.text());
    },
  });
}

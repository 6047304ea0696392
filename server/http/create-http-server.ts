import type { AnyRouter } from "@trpc/server";
import { type FastifyError, type FastifyInstance, fastify } from "fastify";
import type { Services } from "../api/services.ts";
import { Refusal } from "../platform/errors.ts";
import { dashboardPages } from "./dashboard.ts";
import { addHealthRoutes } from "./health-routes.ts";
import { addPutRoute } from "./put-route.ts";
import { MAX_REQUEST_BYTES } from "./read-body.ts";
import { addRestRoutes } from "./rest-routes.ts";
import { sendProblem } from "./send-problem.ts";
import { addTrpcRoute } from "./trpc-route.ts";

const MAX_HEADER_BYTES = 64 * 1024;

/** One port for messages, REST, tRPC and the dashboard. A worker serves only its health. */
export function createHttpServer(services: Services, router: AnyRouter): FastifyInstance {
  const { log, config } = services;
  const http = fastify({
    bodyLimit: MAX_REQUEST_BYTES,
    trustProxy: config.trustProxy,
    requestTimeout: 300_000,
    // Longer than any name, so that a bad one is refused by its rule rather than by a 404.
    routerOptions: { maxParamLength: MAX_HEADER_BYTES },
    http: { maxHeaderSize: MAX_HEADER_BYTES },
    frameworkErrors: (error, request, reply) => sendProblem(log, error, request, reply),
  });
  // A body is bytes until a route says otherwise: signatures and messages need them untouched.
  http.removeAllContentTypeParsers();
  http.addContentTypeParser("*", { parseAs: "buffer" }, (_request, body, done) => done(null, body));
  http.setErrorHandler<FastifyError>((error, request, reply) => sendProblem(log, error, request, reply));
  addHealthRoutes(http, services);
  if (config.role === "worker") return http;

  addPutRoute(http, services);
  addRestRoutes(http, services, router);
  addTrpcRoute(http, services, router);
  const servePage = dashboardPages();
  http.setNotFoundHandler(async (request, reply) => {
    if (request.url.startsWith("/v1/") || !["GET", "HEAD"].includes(request.method)) {
      const path = request.url.split("?")[0];
      throw new Refusal(
        "not_found",
        `There is no route ${request.method} ${path}. In a name, write / as %2F and % as %25.`,
      );
    }
    await servePage(request.raw, reply.raw);
    reply.hijack();
  });
  return http;
}

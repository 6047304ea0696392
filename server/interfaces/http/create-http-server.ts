import type { AnyRouter } from "@trpc/server";
import { type FastifyError, type FastifyInstance, fastify } from "fastify";
import type { Services } from "../api/services.ts";
import { BackPressure } from "./back-pressure.ts";
import { dashboardPages } from "./dashboard.ts";
import { addHealthRoutes } from "./health-routes.ts";
import { addPutRoute } from "./put-route.ts";
import { MAX_REQUEST_BYTES } from "./read-body.ts";
import { HEADERS_SECONDS, MAX_HEADER_BYTES, REQUEST_SECONDS, refuseConnection } from "./refuse-connection.ts";
import { addRestRoutes } from "./rest-routes.ts";
import { noRoute, sendProblem } from "./send-problem.ts";
import { addTrpcRoute } from "./trpc-route.ts";

/** One port for messages, REST, tRPC and the dashboard. A worker serves only its health. */
export function createHttpServer(services: Services, router: AnyRouter): FastifyInstance {
  const { log, config } = services;
  const http = fastify({
    bodyLimit: MAX_REQUEST_BYTES,
    trustProxy: config.trustProxy,
    requestTimeout: REQUEST_SECONDS * 1000,
    // Longer than any name, so that a bad one is refused by its rule rather than by a 404.
    routerOptions: { maxParamLength: MAX_HEADER_BYTES },
    http: {
      maxHeaderSize: MAX_HEADER_BYTES,
      requireHostHeader: false,
      headersTimeout: HEADERS_SECONDS * 1000,
      // By default Node looks for late requests only every 30 s.
      connectionsCheckingInterval: 1000,
    },
    clientErrorHandler: refuseConnection,
    frameworkErrors: (error, request, reply) => sendProblem(log, error, request, reply),
  });
  // A body is bytes until a route says otherwise: signatures and messages need them untouched.
  http.removeAllContentTypeParsers();
  http.addContentTypeParser("*", { parseAs: "buffer" }, (_request, body, done) => done(null, body));
  http.setErrorHandler<FastifyError>((error, request, reply) => sendProblem(log, error, request, reply));
  const pressure = new BackPressure();
  http.addHook("preParsing", pressure.paceBody);
  http.addHook("onError", pressure.noteFailure);
  addHealthRoutes(http, services);
  if (config.role === "worker") return http;

  addPutRoute(http, services);
  addRestRoutes(http, services, router, pressure);
  addTrpcRoute(http, services, router, pressure);
  const servePage = dashboardPages();
  http.setNotFoundHandler(async (request, reply) => {
    if (request.url.startsWith("/v1/") || !["GET", "HEAD"].includes(request.method)) throw noRoute(request);
    await servePage(request.raw, reply.raw);
    reply.hijack();
  });
  return http;
}

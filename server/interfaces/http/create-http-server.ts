import { setImmediate } from "node:timers/promises";
import type { AnyRouter } from "@trpc/server";
import { type FastifyError, type FastifyInstance, fastify } from "fastify";
import { SMALL_BYTES } from "../../platform/room.ts";
import type { Services } from "../api/services.ts";
import { addSqsRoutes, routedUrl } from "../sqs/sqs-routes.ts";
import { attemptedPut } from "./attempted-put.ts";
import { BackPressure } from "./back-pressure.ts";
import { dashboardPages } from "./dashboard.ts";
import { bodyDecoder } from "./decode-body.ts";
import { addHealthRoutes } from "./health-routes.ts";
import { hideNearNames } from "./hide-near-names.ts";
import { noteRefusal } from "./note-refusal.ts";
import { addPutRoutes } from "./put-route.ts";
import { MAX_REQUEST_BYTES } from "./read-body.ts";
import { HEADERS_SECONDS, MAX_HEADER_BYTES, REQUEST_SECONDS, refuseConnection } from "./refuse-connection.ts";
import { addRestRoutes } from "./rest-routes.ts";
import { noRoute, sendProblem } from "./send-problem.ts";
import { addTrpcRoute } from "./trpc-route.ts";

/**
 * A proxy that sends a request on a connection just as we close it answers 502, so it must be the one to close.
 * Google Cloud's load balancers keep an idle connection for 600 s, and Cloudflare for 900 s.
 */
const KEEP_ALIVE_SECONDS = 920;

/**
 * Node closes only the connections that are idle when it stops listening, and would wait for the others to time out.
 */
function closeConnectionsOnceAnswered(http: FastifyInstance): void {
  let timer: NodeJS.Timeout | undefined;
  http.addHook("preClose", async () => {
    timer = setInterval(() => http.server.closeIdleConnections(), 50);
  });
  http.addHook("onClose", async () => clearInterval(timer));
}

/** One port for messages, REST, tRPC, SQS and the dashboard. A worker serves only its health. */
export function createHttpServer(services: Services, router: AnyRouter): FastifyInstance {
  const { log, config } = services;
  const http = fastify({
    bodyLimit: MAX_REQUEST_BYTES,
    trustProxy: config.trustProxy,
    keepAliveTimeout: KEEP_ALIVE_SECONDS * 1000,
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
    rewriteUrl: routedUrl,
    clientErrorHandler: refuseConnection,
    frameworkErrors: (error, request, reply) => void sendProblem(log, error, request, reply),
  });
  // A body is bytes until a route says otherwise: signatures and messages need them untouched.
  http.removeAllContentTypeParsers();
  http.addContentTypeParser("*", { parseAs: "buffer" }, (_request, body, done) => done(null, body));
  http.decorateRequest("scope", undefined);
  let endOfTurn: Promise<unknown> | undefined;
  http.setErrorHandler<FastifyError>(async (error, request, reply) => {
    // Refusals of small requests are answered together at the end of the turn, which costs less than one after each
    // read.
    if (Number(request.headers["content-length"]) <= SMALL_BYTES) {
      endOfTurn ??= setImmediate().then(() => (endOfTurn = undefined));
      await endOfTurn;
    }
    hideNearNames(error, request);
    const problem = sendProblem(log, error, request, reply);
    const attempt = request.routeOptions.config.attemptOf?.(request, error, problem) ?? attemptedPut(request, problem);
    if (attempt) noteRefusal(services, reply, problem, attempt);
    return reply;
  });
  const pressure = new BackPressure();
  http.addHook("preParsing", pressure.paceBody);
  http.addHook("preValidation", bodyDecoder(pressure));
  http.addHook("onError", pressure.noteFailure);
  closeConnectionsOnceAnswered(http);
  addHealthRoutes(http, services);
  if (config.role === "worker") return http;

  addPutRoutes(http, services);
  addRestRoutes(http, services, router, pressure);
  addTrpcRoute(http, services, router, pressure);
  addSqsRoutes(http, services, pressure);
  const servePage = dashboardPages(services);
  http.setNotFoundHandler(async (request, reply) => {
    if (request.url.startsWith("/v1/") || !["GET", "HEAD"].includes(request.method)) throw noRoute(request);
    await servePage(request.raw, reply.raw);
    reply.hijack();
  });
  return http;
}

import type { FastifyError, FastifyReply, FastifyRequest } from "fastify";
import type { Logger } from "pino";
import { Refusal } from "../../platform/errors.ts";
import { type Problem, problemOf } from "../api/problem.ts";

declare module "fastify" {
  interface FastifyContextConfig {
    /** For a route whose clients expect errors in another form than ours. */
    sendError?(reply: FastifyReply, problem: Problem, error: Error): void;
  }
}

/** Fastify's own refusals, in our words. */
function translated(error: FastifyError, request: FastifyRequest): unknown {
  if (error.code === "FST_ERR_CTP_BODY_TOO_LARGE") {
    const limit = request.routeOptions.bodyLimit;
    const size = limit < 2 ** 20 ? `${limit / 1024} KiB` : `${limit / 2 ** 20} MiB`;
    return new Refusal("too_large", `The body is larger than this route's limit of ${size} (${limit} bytes).`);
  }
  if (error.code === "FST_ERR_BAD_URL")
    return new Refusal("invalid_request", "The URL has a % that begins no valid UTF-8 escape. Write % itself as %25.");
  if (error.statusCode === 415)
    return new Refusal("unsupported_media_type", "The Content-Type header is not a valid media type.");
  return error.statusCode !== undefined && error.statusCode < 500
    ? new Refusal("invalid_request", error.message)
    : error;
}

export function noRoute({ method, url }: FastifyRequest): Refusal {
  const path = url.split("?")[0];
  return new Refusal("not_found", `There is no route ${method} ${path}. In a name, write / as %2F and % as %25.`);
}

function sendAsProblem(reply: FastifyReply, problem: Problem): void {
  if (problem.code === "unauthenticated") reply.header("www-authenticate", "Bearer");
  void reply.code(problem.status).type("application/problem+json").send(JSON.stringify(problem));
}

/** Answers with the error, and gives what it said. */
export function sendProblem(
  log: Logger,
  error: FastifyError | Refusal,
  request: FastifyRequest,
  reply: FastifyReply,
): Problem {
  const problem = problemOf(error instanceof Refusal ? error : translated(error, request));
  if (problem.code === "internal")
    log.error({ err: error.cause ?? error, route: request.routeOptions.url }, "a request failed");
  if (problem.retryAfterSeconds) reply.header("retry-after", problem.retryAfterSeconds);
  // The rest of a refused body is read and dropped. Closing on a client that is still sending would lose it the answer.
  reply.removeHeader("connection");
  request.raw.resume();
  (request.routeOptions.config?.sendError ?? sendAsProblem)(reply, problem, error);
  return problem;
}

import { randomUUID } from "node:crypto";
import type { IncomingMessage } from "node:http";
import type { FastifyContextConfig, FastifyInstance, FastifyReply, FastifyRequest } from "fastify";
import { accountOf } from "../../catalog/sqs-url.ts";
import { type AccessKey, invalidToken } from "../../identity/tenants/token-cache.ts";
import { type Problem, problemOf } from "../api/problem.ts";
import type { Services } from "../api/services.ts";
import type { BackPressure } from "../http/back-pressure.ts";
import { hangUpOf } from "../http/context.ts";
import { noteRefusal } from "../http/note-refusal.ts";
import type { Call } from "./action.ts";
import { chooseAction } from "./actions.ts";
import { attemptedEntry, attemptedRequest } from "./attempted-request.ts";
import { describeError, INVALID_KEY } from "./describe-error.ts";
import { jsonProtocol, speaksJson } from "./protocols/json-protocol.ts";
import type { Protocol } from "./protocols/protocol.ts";
import { queryProtocol } from "./protocols/query-protocol.ts";
import { readSignature, type Signature } from "./signature/read-signature.ts";
import { checkScope, SignatureChecker } from "./signature/signature-checker.ts";
import { SqsError } from "./sqs-error.ts";

/** Room for 1 MiB of messages in any spelling: JSON can write one byte as six. */
const MAX_REQUEST_BYTES = 8 * 2 ** 20;
const QUEUE_ROUTE = "/:account(^\\d{12}$)/*";
const REQUEST_ID = "x-amzn-requestid";

/** The access key that a request names. Whether the sender has its secret is known only once the body has arrived. */
interface Claimed {
  signature: Signature;
  key: AccessKey;
}

declare module "fastify" {
  interface FastifyRequest {
    claimed: Claimed | undefined;
  }
}

function protocolOf(request: FastifyRequest): Protocol {
  return speaksJson(request) ? jsonProtocol : queryProtocol;
}

function sendError(reply: FastifyReply, problem: Problem, error: Error): void {
  const [protocol, answer, id] = [protocolOf(reply.request), describeError(error, problem), randomUUID()];
  // Clients that once spoke the Query protocol go on showing its codes, which they take from here.
  if (protocol === jsonProtocol) reply.header("x-amzn-query-error", `${answer.code};${answer.fault}`);
  void reply
    .code(answer.status)
    .header(REQUEST_ID, id)
    .type(protocol.contentType)
    .send(protocol.writeError(answer, id));
}

/**
 * The URL to route a request by. `GET /` has no route, and so reaches the dashboard. If it names an SQS action, it is
 * sent to the queues' route instead, whose handler reads only the original URL.
 */
export function routedUrl({ method, url = "" }: IncomingMessage): string {
  return method === "GET" && /^\/\?(.*&)?Action=/.test(url) ? `/${accountOf(0)}${url}` : url;
}

/** Serves SQS at `/` and at each queue's URL. */
export function addSqsRoutes(http: FastifyInstance, services: Services, pressure: BackPressure): void {
  const { tokens, clock, config } = services;
  const checker = new SignatureChecker(config.publicUrl);

  /** Before the body is read, so that a stranger cannot make us hold one. */
  async function findKey(request: FastifyRequest): Promise<void> {
    const signature = readSignature(request);
    const key = await tokens.accessKey(signature.accessKeyId);
    if (!key)
      throw new SqsError("InvalidClientTokenId", `${INVALID_KEY} No access key has this id.`, "unauthenticated");
    request.claimed = { signature, key };
  }

  function secretFor({ signature, key }: Claimed): string {
    if (key.secret === undefined) throw invalidToken();
    checkScope(signature, clock.now());
    return key.secret;
  }

  function noteEntry(reply: FastifyReply, url: string, entry: object, error: unknown): void {
    const problem = problemOf(error);
    noteRefusal(services, reply, problem, attemptedEntry(url, entry, error, problem));
  }

  async function handler(request: FastifyRequest, reply: FastifyReply): Promise<FastifyReply> {
    const claimed = request.claimed as Claimed;
    const { origin } = checker.check(request, claimed.signature, secretFor(claimed));
    request.scope = claimed.key.use();
    const protocol = protocolOf(request);
    const asked = protocol.read(request);
    const [action, input] = chooseAction(asked);
    const call: Call = {
      services,
      scope: request.scope,
      region: claimed.signature.region,
      origin,
      address: request.ip,
      traceHeader: request.headers["x-amzn-trace-id"]?.toString(),
      gone: () => hangUpOf(reply),
      roomForAnswer: (bytes, undo) => pressure.roomForAnswer(reply, bytes, undo),
      noteRefusedEntry: (url, entry, error) => noteEntry(reply, url, entry, error),
    };
    const output = await action.run(call, input);
    const id = randomUUID();
    const body = await pressure.countAnswer(reply, protocol.writeAnswer(asked.action, output, id));
    // A GET can receive or send, so no cache may answer it.
    if (request.method === "GET") reply.header("cache-control", "no-store");
    return reply.header(REQUEST_ID, id).type(protocol.contentType).send(body);
  }

  const routeConfig: FastifyContextConfig = {
    sendError,
    async shareOf({ scope, claimed }) {
      if (scope) return `${scope.tenantId}`;
      // Only a large body is refused here. A small one is read even if it must be refused, so the record can name its
      // queue.
      secretFor(claimed as Claimed);
      // Until the signature is checked, the body does not count against the tenant's own share, since a key's id is no
      // secret.
      return `SQS of ${claimed?.key.holder.tenantId}`;
    },
    attemptOf: (request, error, problem) =>
      request.claimed && attemptedRequest(request, protocolOf(request), request.claimed.key, error, problem),
  };
  const route = {
    bodyLimit: MAX_REQUEST_BYTES,
    exposeHeadRoute: false,
    config: routeConfig,
    onRequest: findKey,
    handler,
  };
  http.decorateRequest("claimed", undefined);
  http.route({ ...route, method: "POST", url: "/" });
  http.route({ ...route, method: ["GET", "POST"], url: QUEUE_ROUTE });
}

import type { FastifyInstance, FastifyRequest } from "fastify";
import { z } from "zod";
import { Address } from "../../catalog/names.ts";
import { ManagerRef } from "../../catalog/refs.ts";
import { eventHeaders } from "../../delivery/cloudevents/read-event.ts";
import { MAX_BODY_BYTES, publicId } from "../../engine/messages/message.ts";
import { putMessages } from "../../engine/messages/put-messages.ts";
import { PutOptions } from "../../engine/messages/put-options.ts";
import type { Scope } from "../../identity/tenants/scope.ts";
import { invalidInput, Refusal } from "../../platform/errors.ts";
import { headerText } from "../../platform/header-text.ts";
import type { Services } from "../api/services.ts";
import { PUBLISH_ROUTE, PUT_ROUTE } from "./attempted-put.ts";
import { reservedKey } from "./parse-json.ts";
import { byTenant } from "./procedure-route.ts";
import { bytesOf } from "./read-body.ts";
import { queryReader } from "./read-query.ts";

export const PutRequest = PutOptions.extend({ ...ManagerRef.shape, name: Address });
const compiledRequest = z.compile(PutRequest, { strict: true });
const readQuery = queryReader(PutRequest);
const HEADER_PREFIX = "signalbox-header-";
const RESERVED_HEADER = `${HEADER_PREFIX}__proto__`;

/** The request headers that become the message's own. */
function messageHeaders(request: FastifyRequest): Record<string, string> | undefined {
  const { headers } = request;
  let own = eventHeaders(headers, bytesOf(request));
  if (typeof own === "string") throw new Refusal("invalid_request", `The request is not a valid CloudEvent: ${own}.`);
  for (const name in headers) {
    const prefixed = name.startsWith(HEADER_PREFIX);
    if (prefixed || name === "traceparent" || name === "tracestate") {
      if (name === RESERVED_HEADER) throw reservedKey();
      own ??= {};
      own[prefixed ? name.slice(HEADER_PREFIX.length) : name] = headerText(headers[name] ?? "");
    }
  }
  return own;
}

/**
 * The one route that is not a procedure, because its body is the message's own bytes.
 * It runs for every message, so it is written with callbacks, which cost less than promises.
 */
function addRoute(http: FastifyInstance, services: Services, url: string): void {
  const publish = url === PUBLISH_ROUTE;
  const { tokens, refusals } = services;
  http.route<{ Params: { name: string } }>({
    method: "POST",
    url,
    bodyLimit: MAX_BODY_BYTES,
    config: byTenant(services),
    // Before the body is read, so that a stranger cannot make us hold one.
    onRequest(request, _reply, done) {
      request.scope = tokens.recognise(request.headers.authorization);
      if (request.scope) return done();
      tokens.authenticate(request.headers.authorization).then((scope) => {
        request.scope = scope;
        done();
      }, done);
    },
    handler(request, reply) {
      const { headers, query, params } = request;
      const key = headers["idempotency-key"];
      const parsed = compiledRequest.safeParse({
        contentType: headers["content-type"],
        idempotencyKey: key && headerText(key),
        headers: messageHeaders(request),
        ...readQuery(query),
        name: params.name,
      });
      // Not thrown, since for each throw V8 works out where in the source it was.
      if (!parsed.success) return void reply.send(invalidInput(parsed.error));
      const put = Object.assign(parsed.data, { body: bytesOf(request), publish });
      const scope = request.scope as Scope;
      putMessages(services, scope, put, [put]).then(
        (ids) => {
          void reply.code(201).send({ id: publicId(ids[0] as string) });
          refusals.acceptedPut(scope.tenantId, put);
        },
        (error: unknown) => void reply.send(error),
      );
    },
  });
}

export function addPutRoutes(http: FastifyInstance, services: Services): void {
  for (const url of [PUT_ROUTE, PUBLISH_ROUTE]) addRoute(http, services, url);
}

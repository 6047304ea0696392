import type { FastifyInstance, FastifyRequest } from "fastify";
import type { Services } from "../api/services.ts";
import { Address } from "../catalog/names.ts";
import { ManagerRef } from "../catalog/refs.ts";
import { eventHeaders } from "../cloudevents/read-event.ts";
import { MAX_BODY_BYTES, publicId } from "../messages/message.ts";
import { putMessages } from "../messages/put-messages.ts";
import { PutOptions } from "../messages/put-options.ts";
import { invalidInput } from "../platform/errors.ts";
import { reservedKey } from "./parse-json.ts";
import { byTenant } from "./procedure-route.ts";
import { bytesOf } from "./read-body.ts";
import { queryReader } from "./read-query.ts";

export const PutRequest = PutOptions.extend({ ...ManagerRef.shape, name: Address });
const readQuery = queryReader(PutRequest);
const HEADER_PREFIX = "signalbox-header-";
const RESERVED_HEADER = `${HEADER_PREFIX}__proto__`;

/** The request headers that become the message's own. */
function messageHeaders(request: FastifyRequest): Record<string, string> | undefined {
  const { headers } = request;
  let own = eventHeaders(headers, bytesOf(request));
  for (const name in headers) {
    const prefixed = name.startsWith(HEADER_PREFIX);
    if (prefixed || name === "traceparent" || name === "tracestate") {
      if (name === RESERVED_HEADER) throw reservedKey();
      own ??= {};
      own[prefixed ? name.slice(HEADER_PREFIX.length) : name] = `${headers[name]}`;
    }
  }
  return own;
}

/** The one route that is not a procedure, because its body is the message's own bytes. */
export function addPutRoute(http: FastifyInstance, services: Services): void {
  http.route<{ Params: { name: string } }>({
    method: "POST",
    url: "/v1/queues/:name/messages",
    bodyLimit: MAX_BODY_BYTES,
    config: byTenant(services),
    onRequest: async (request) => void (await services.tokens.authenticate(request.headers.authorization)),
    async handler(request, reply) {
      const { headers } = request;
      const scope = await services.tokens.authenticate(headers.authorization);
      const parsed = PutRequest.safeParse({
        contentType: headers["content-type"],
        idempotencyKey: headers["idempotency-key"],
        headers: messageHeaders(request),
        ...readQuery(request.query),
        name: request.params.name,
      });
      if (!parsed.success) throw invalidInput(parsed.error);
      const [id] = await putMessages(services, scope, parsed.data, [{ ...parsed.data, body: bytesOf(request) }]);
      return reply
        .code(201)
        .type("application/json")
        .send(`{"id":"${publicId(id as string)}"}`);
    },
  });
}

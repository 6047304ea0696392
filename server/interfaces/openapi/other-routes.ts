import { z } from "zod";
import { PutRequest } from "../http/put-route.ts";
import { Accepted } from "../sources/accept-request.ts";
import { SOURCE_ROUTE } from "../sources/source-url.ts";
import type { Route } from "./describe-route.ts";

export const DOCUMENT_ROUTE = "/v1/openapi.json";

const PUT: Route = {
  id: "messages.put",
  rest: "POST /v1/queues/:name/messages",
  summary: "Put a message",
  description:
    "The body is the message, byte for byte, up to 4 MiB, and may be a CloudEvent in binary or structured mode. " +
    "A header named signalbox-header-NAME becomes the message's header NAME. " +
    "A client that cannot set Content-Type gives the message's own as contentType.",
  permission: "send",
  input: PutRequest.omit({ idempotencyKey: true, headers: true }),
  output: z.object({ id: z.string() }),
  status: 201,
  rawBody: true,
  headers: {
    "Idempotency-Key": "For 24 hours, a repeat with this key and body gives the first message's id.",
    traceparent: "W3C trace context, passed on to webhooks.",
  },
};

/** The routes that are not procedures. */
export const otherRoutes: Route[] = [
  PUT,
  { ...PUT, id: "messages.publish", rest: "POST /v1/topics/:name/messages", summary: "Publish a message" },
  {
    id: "sources.accept",
    rest: `POST ${SOURCE_ROUTE}`,
    summary: "Take a provider's webhook",
    description: "A source's own URL. The provider's signature stands in for a token.",
    input: z.object({ key: z.string() }),
    output: Accepted,
    rawBody: true,
  },
  {
    id: "monitoring.metrics",
    rest: "GET /v1/metrics",
    summary: "Give the tenant's metrics, in Prometheus's text format",
    answerType: "text/plain",
    permission: "peek",
  },
  {
    id: "service.health",
    rest: "GET /healthz",
    summary: "Say that the process is alive",
    output: z.object({ status: z.literal("ok") }),
  },
  {
    id: "service.readiness",
    rest: "GET /readyz",
    summary: "Say whether the process can serve",
    description: "If it cannot, the same answer comes with the status 503.",
    failureStatus: 503,
    output: z.object({ status: z.enum(["ready", "unready"]), checks: z.record(z.string(), z.boolean()) }),
  },
  { id: "service.openapi", rest: `GET ${DOCUMENT_ROUTE}`, summary: "Give this document" },
];

import {
  type Context,
  defaultTextMapGetter,
  ROOT_CONTEXT,
  type Span,
  SpanKind,
  SpanStatusCode,
  type Tracer,
} from "@opentelemetry/api";
import { getNumberFromEnv, W3CTraceContextPropagator } from "@opentelemetry/core";
import { OTLPTraceExporter } from "@opentelemetry/exporter-trace-otlp-proto";
import { defaultResource, detectResources, envDetector, resourceFromAttributes } from "@opentelemetry/resources";
import {
  BatchSpanProcessor,
  ParentBasedSampler,
  type Sampler,
  TraceIdRatioBasedSampler,
  TracerProvider,
} from "@opentelemetry/sdk-trace";
import type { FastifyInstance, FastifyRequest } from "fastify";
import type { Dispatcher } from "../../delivery/webhooks/dispatcher.ts";
import type { Engine } from "../../engine/engine.ts";
import { publicId } from "../../engine/messages/message.ts";

export type TracedHost = Engine & { dispatcher: Dispatcher };

const UNTRACED_ROUTES = new Set(["/healthz", "/readyz", "/metrics"]);
const propagator = new W3CTraceContextPropagator();

function parentOf(headers: object): Context {
  return propagator.extract(ROOT_CONTEXT, headers, defaultTextMapGetter);
}

function sampler(name = process.env.OTEL_TRACES_SAMPLER || "parentbased_always_on"): Sampler {
  const asked = name.endsWith("traceidratio") ? getNumberFromEnv("OTEL_TRACES_SAMPLER_ARG") : undefined;
  const root = new TraceIdRatioBasedSampler(name.endsWith("always_off") ? 0 : (asked ?? 1));
  return name.startsWith("parentbased_") ? new ParentBasedSampler({ root }) : root;
}

/** Only the route's pattern is recorded: a path can hold a source's key or a one-time link, and a query a label. */
function traceRequests(tracer: Tracer, http: FastifyInstance): void {
  const spans = new WeakMap<FastifyRequest, Span>();
  http.addHook("onRequest", (request, _reply, done) => {
    const { method, headers, routeOptions } = request;
    const route = routeOptions.url;
    if (route && !UNTRACED_ROUTES.has(route)) {
      const attributes = { "http.request.method": method, "http.route": route };
      spans.set(
        request,
        tracer.startSpan(`${method} ${route}`, { kind: SpanKind.SERVER, attributes }, parentOf(headers)),
      );
    }
    done();
  });
  http.addHook("onResponse", (request, { statusCode }, done) => {
    const span = spans.get(request)?.setAttribute("http.response.status_code", statusCode);
    if (statusCode >= 500) span?.setStatus({ code: SpanStatusCode.ERROR });
    span?.end();
    done();
  });
}

/** It wraps the dispatcher from outside, so that delivery has no code for tracing to pay for while it is off. */
function traceWebhooks(tracer: Tracer, { dispatcher, catalogs }: TracedHost): void {
  const send = dispatcher.send.bind(dispatcher);
  dispatcher.send = async (call) => {
    const outcome = await send(call);
    const attempt = "attempt" in outcome ? outcome.attempt : undefined;
    if (!attempt) return outcome;
    const attributes = {
      "signalbox.tenant": catalogs.cached(call.endpoint.tenantId).tenant.name,
      "signalbox.endpoint": call.endpoint.name,
      "messaging.message.id": publicId(call.messageId),
      "http.response.status_code": attempt.status,
      "error.type": attempt.cause,
    };
    const options = { kind: SpanKind.CLIENT, startTime: new Date(attempt.at), attributes };
    const span = tracer.startSpan("webhook", options, parentOf(call.headers));
    if (outcome.kind !== "delivered") span.setStatus({ code: SpanStatusCode.ERROR });
    span.end(new Date(attempt.at + attempt.ms));
    return outcome;
  };
}

/** The provider is not made global, or libraries would add spans of their own, with whole URLs in them. */
export function startTraces(services: TracedHost, http: FastifyInstance): void {
  const named = resourceFromAttributes({ "service.name": "signalbox", "signalbox.role": services.config.role });
  const provider = new TracerProvider({
    resource: defaultResource()
      .merge(named)
      .merge(detectResources({ detectors: [envDetector] })),
    sampler: sampler(),
    spanProcessors: [new BatchSpanProcessor({ exporter: new OTLPTraceExporter() })],
  });
  const tracer = provider.getTracer("signalbox");
  traceRequests(tracer, http);
  traceWebhooks(tracer, services);
  http.addHook("onClose", async () => {
    await services.activity.idle();
    await provider
      .shutdown()
      .catch((error: unknown) => services.log.warn({ err: error }, "the last traces were not sent"));
  });
}

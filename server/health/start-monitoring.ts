import type { FastifyInstance } from "fastify";
import { forgetInboxRequests } from "../delivery/inbox/inbox-requests.ts";
import { rowsOf } from "../platform/database.ts";
import { every } from "../platform/periodic.ts";
import type { TracedHost } from "./metrics/open-telemetry.ts";
import { forgetSamples } from "./metrics/sample.sql.ts";
import { SAMPLE_MS } from "./metrics/steps.ts";
import { takeSample } from "./metrics/take-sample.ts";

function tracesWanted(env: NodeJS.ProcessEnv): boolean {
  const off = env.OTEL_SDK_DISABLED?.toLowerCase() === "true" || env.OTEL_TRACES_EXPORTER === "none";
  return !off && Boolean(env.OTEL_EXPORTER_OTLP_ENDPOINT || env.OTEL_EXPORTER_OTLP_TRACES_ENDPOINT);
}

export async function startMonitoring(services: TracedHost, http: FastifyInstance): Promise<void> {
  if (tracesWanted(process.env)) (await import("./metrics/open-telemetry.ts")).startTraces(services, http);
  if (services.config.role === "web") return;
  // A timer can fire a little early, and the sample would then count for the ten seconds before.
  every(services, { periodMs: SAMPLE_MS, offsetMs: 50 }, "sampling", () => takeSample(services));
  every(services, { periodMs: 300_000, offsetMs: 5000 }, "forgetting samples and inbox requests", async () => {
    await forgetInboxRequests(services);
    await rowsOf(services.pool, forgetSamples, [services.clock.now()]);
  });
}

import { forgetInboxRequests } from "../delivery/inbox/inbox-requests.ts";
import type { StartFeature } from "../interfaces/api/feature.ts";
import { addMetricsRoutes } from "../interfaces/http/metrics-routes.ts";
import { rowsOf } from "../platform/database.ts";
import { forgetSamples } from "./metrics/sample.sql.ts";
import { SAMPLE_MS } from "./metrics/steps.ts";
import { takeSample } from "./metrics/take-sample.ts";
import { every } from "./status/periodic.ts";

function tracesWanted(env: NodeJS.ProcessEnv): boolean {
  const off = env.OTEL_SDK_DISABLED?.toLowerCase() === "true" || env.OTEL_TRACES_EXPORTER === "none";
  return !off && Boolean(env.OTEL_EXPORTER_OTLP_ENDPOINT || env.OTEL_EXPORTER_OTLP_TRACES_ENDPOINT);
}

export const startMonitoring: StartFeature = async (services, http) => {
  addMetricsRoutes(http, services);
  if (tracesWanted(process.env)) (await import("./metrics/open-telemetry.ts")).startTraces(services, http);
  if (services.config.role === "web") return;
  // A timer can fire a little early, and the sample would then count for the ten seconds before.
  every(services, { periodMs: SAMPLE_MS, offsetMs: 50 }, "sampling", () => takeSample(services));
  every(services, { periodMs: 300_000, offsetMs: 5000 }, "forgetting samples and inbox requests", async () => {
    await forgetInboxRequests(services);
    await rowsOf(services.pool, forgetSamples, [services.clock.now()]);
  });
};

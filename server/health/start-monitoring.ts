import type { FastifyInstance } from "fastify";
import { forgetInboxRequests } from "../delivery/inbox/inbox-requests.ts";
import { rowsOf } from "../platform/database.ts";
import { every } from "../platform/periodic.ts";
import { forgetNotifications } from "./alerts/send-notifications.ts";
import { sampleDiskUse } from "./metrics/disk-use.ts";
import { timeDeliveries } from "./metrics/latency-metrics.ts";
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
  if (services.config.metricsToken) timeDeliveries(services);
  // A little late, so that where workers' clocks differ, the sample does not count for the ten seconds before.
  await every(services, { name: "samples", periodMs: SAMPLE_MS, offsetMs: 50 }, (run) => takeSample(services, run));
  await every(services, { name: "forgetting", periodMs: 300_000, offsetMs: 5000 }, async () => {
    await sampleDiskUse(services);
    await forgetInboxRequests(services);
    await forgetNotifications(services);
    await rowsOf(services.pool, forgetSamples, [services.clock.now()]);
  });
}

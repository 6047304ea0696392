import type { FastifyInstance } from "fastify";
import { EXPOSITION_TYPE } from "../../health/metrics/exposition.ts";
import { operatorMetrics } from "../../health/metrics/operator-metrics.ts";
import { tenantMetrics } from "../../health/metrics/tenant-metrics.ts";
import { Refusal } from "../../platform/errors.ts";
import { digestOf } from "../../platform/secrets.ts";
import type { Services } from "../api/services.ts";

/** These routes are not tRPC procedures, because Prometheus reads plain text. */
export function addMetricsRoutes(http: FastifyInstance, services: Services): void {
  const { metricsToken, role } = services.config;
  const answers = new Map<number, number>();
  if (metricsToken) {
    http.server.on("request", (_request, response) =>
      response.once("finish", () => answers.set(response.statusCode, (answers.get(response.statusCode) ?? 0) + 1)),
    );
  }
  http.get("/metrics", async ({ headers: { authorization = "" } }, reply) => {
    if (!metricsToken)
      throw new Refusal("unauthenticated", "The operator's metrics are off until SIGNALBOX_METRICS_TOKEN is set.");
    // Digests are compared, so the time that it takes tells nothing of the token.
    if (digestOf(authorization.replace(/^bearer +/i, "")) !== digestOf(metricsToken)) {
      throw new Refusal("unauthenticated", "Send SIGNALBOX_METRICS_TOKEN as `Authorization: Bearer TOKEN`.");
    }
    return reply.type(EXPOSITION_TYPE).send(await operatorMetrics(services, answers));
  });
  if (role === "worker") return;
  http.get("/v1/metrics", async ({ headers }, reply) => {
    const scope = await services.tokens.authenticate(headers.authorization);
    const catalog = await services.catalogs.fresh(scope.tenantId);
    catalog.admit(scope);
    const text = await tenantMetrics({ services, scope, catalog });
    return reply.type(EXPOSITION_TYPE).send(text);
  });
}

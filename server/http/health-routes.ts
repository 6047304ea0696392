import type { FastifyInstance } from "fastify";
import type { Services } from "../api/services.ts";

export function addHealthRoutes(http: FastifyInstance, { pool, notices, stopping }: Services): void {
  http.get("/healthz", () => ({ status: "ok" }));
  http.get("/readyz", async (_request, reply) => {
    const probe = { text: "select 1", query_timeout: 2000 };
    const database = await pool.query(probe).then(
      () => true,
      () => false,
    );
    const checks = { database, notices: notices.listening, running: !stopping.aborted };
    const ready = Object.values(checks).every(Boolean);
    return reply.code(ready ? 200 : 503).send({ status: ready ? "ready" : "unready", checks });
  });
}

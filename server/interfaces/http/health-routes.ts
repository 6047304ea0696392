import { once } from "node:events";
import type { FastifyInstance } from "fastify";
import type pg from "pg";
import type { Services } from "../api/services.ts";

const PATIENCE_MS = 2000;

/** A standby answers queries and can store nothing. The wait for a free connection counts against the patience too. */
function takesWrites(pool: pg.Pool): Promise<boolean> {
  const probe = {
    text: "select current_setting('transaction_read_only') = 'off' as writable",
    query_timeout: PATIENCE_MS,
  };
  return Promise.race([
    pool.query<{ writable: boolean }>(probe).then(
      ({ rows }) => rows[0]?.writable === true,
      () => false,
    ),
    once(AbortSignal.timeout(PATIENCE_MS), "abort").then(() => false),
  ]);
}

export function addHealthRoutes(http: FastifyInstance, { pool, enginePool, notices, stopping }: Services): void {
  // It asks nothing of the database, since restarting this process would not mend that.
  http.get("/healthz", () => ({ status: "ok" }));
  http.get("/readyz", async (_request, reply) => {
    const database = (await Promise.all([pool, enginePool].map(takesWrites))).every(Boolean);
    const checks = { database, notices: notices.listening, running: !stopping.aborted };
    const ready = Object.values(checks).every(Boolean);
    return reply.code(ready ? 200 : 503).send({ status: ready ? "ready" : "unready", checks });
  });
}

import { once } from "node:events";
import type { FastifyInstance } from "fastify";
import type pg from "pg";
import { rowsOf, type Statement } from "../../platform/database.ts";
import type { Services } from "../api/services.ts";

const PATIENCE_MS = 2000;

/** The tables that a put or a receive cannot do without. */
const TABLES = ["tenant", "token", "definition", "queue_state", "message", "delivery", "event"];

/**
 * The probe fails where real work would: on a standby, without a table or the right to change it, and when nothing can
 * be committed. It is a prepared statement and reads the session's `signalbox.pool` setting, so it also fails behind a
 * pooler that mixes sessions up.
 */
const PROBE: Statement = {
  name: "readiness",
  text: `with ${TABLES.map(
    (table) => `
      add_${table} as (insert into ${table} select * from ${table} where false),
      remove_${table} as (delete from ${table} where false),`,
  ).join("")}
      written as (update secret_check set fingerprint = fingerprint where id = 1)
    select current_setting('signalbox.pool', true) as mark`,
};

/** Callers share a probe that is under way, so that a database which hangs is not sent one more with each request. */
function prober(pool: pg.Pool, mark: string): () => Promise<boolean> {
  let running: Promise<boolean> | undefined;
  return () => {
    running ??= rowsOf<{ mark: string }>(pool, PROBE)
      .then(
        ([row]) => row?.mark === mark,
        () => false,
      )
      .finally(() => {
        running = undefined;
      });
    // The wait for a free connection counts against the patience too.
    return Promise.race([running, once(AbortSignal.timeout(PATIENCE_MS), "abort").then(() => false)]);
  };
}

export function addHealthRoutes(http: FastifyInstance, { pool, enginePool, notices, stopping }: Services): void {
  const probes = [prober(pool, "general"), prober(enginePool, "engine")];
  // It asks nothing of the database, since restarting this process would not mend that.
  http.get("/healthz", () => ({ status: "ok" }));
  http.get("/readyz", async (_request, reply) => {
    const database = (await Promise.all(probes.map((probe) => probe()))).every(Boolean);
    const checks = { database, notices: notices.listening, running: !stopping.aborted };
    const ready = Object.values(checks).every(Boolean);
    return reply.code(ready ? 200 : 503).send({ status: ready ? "ready" : "unready", checks });
  });
}

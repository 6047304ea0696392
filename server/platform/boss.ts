import pg from "pg";
import { type ConstructorOptions, type Db, PgBoss } from "pg-boss";
import type { Queryable } from "./database.ts";
import type { Platform } from "./platform.ts";
import { bossSchemaFor, schemaOf } from "./postgres/schema.ts";

function optionsFor(database: Queryable | pg.Client, schema: string): ConstructorOptions {
  return {
    db: { executeSql: (text, values) => database.query(text, values) },
    schema: pg.escapeIdentifier(bossSchemaFor(schema)),
    createSchema: false,
    registerInstance: false,
  };
}

/** Makes or upgrades pg-boss's tables. The indexes that an upgrade asks for are left to the workers. */
export async function migrateBoss(client: pg.Client, schema: string): Promise<void> {
  const boss = new PgBoss({ ...optionsFor(client, schema), supervise: false, schedule: false });
  // What fails in the background here is tried again, and logged, by a worker.
  boss.on("error", () => undefined);
  await boss.start();
  await boss.stop({ graceful: false });
}

export async function startBoss({ pool, config, log }: Platform): Promise<PgBoss> {
  const works = config.role !== "web";
  const boss = new PgBoss({
    ...optionsFor(pool, await schemaOf(pool)),
    // The tables are up to date already, but pg-boss builds indexes only in an instance that may migrate.
    migrate: works,
    supervise: works,
    // So that the jobs of a worker that died, periodic ones among them, are soon free for another.
    superviseIntervalSeconds: 10,
    schedule: false,
    // The sweep asks for lanes to be supervised only when one with work is not running here.
    monitorIntervalSeconds: 1,
  });
  boss.on("error", (error) => log.warn({ err: error }, "pg-boss failed"));
  return boss.start();
}

/**
 * For fetching many jobs, whose statement has no parameters. The job table's statistics mostly date from when it was
 * empty, so PostgreSQL would choose a nested loop, and go through all the fetched jobs once for each job in the table.
 */
export function withoutNestedLoops(pool: pg.Pool): Db {
  return {
    async executeSql(text, values) {
      const results = await pool.query(`set local enable_nestloop = off; ${text}`, values);
      return (results as unknown as pg.QueryResult[])[1] as pg.QueryResult;
    },
  };
}

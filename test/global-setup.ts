import { randomBytes } from "node:crypto";
import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import pg from "pg";
import { startPrivatePostgres } from "../cli/private-postgres/start-private-postgres.ts";
import { migrate } from "../server/platform/migrate.ts";

type Stop = () => Promise<void>;

/** Gives the run a PostgreSQL server and a migrated template, which each test file clones. */
export async function setup(): Promise<Stop> {
  const given = process.env.SIGNALBOX_TEST_DATABASE_URL;
  const server = given ? { url: given, stop: async (): Promise<void> => {} } : await startScratchServer();
  const template = `signalbox_template_${randomBytes(6).toString("hex")}`;
  const templateUrl = new URL(server.url);
  templateUrl.pathname = template;
  const teardown = (): Promise<void> =>
    execute(server.url, `DROP DATABASE IF EXISTS ${template} WITH (FORCE)`).finally(server.stop);

  try {
    await execute(server.url, `CREATE DATABASE ${template}`);
    await migrate(templateUrl.href);
  } catch (error) {
    await teardown();
    throw error;
  }
  Object.assign(process.env, { SIGNALBOX_TEST_DATABASE_URL: server.url, SIGNALBOX_TEST_TEMPLATE: template });
  return teardown;
}

async function startScratchServer(): Promise<{ url: string; stop: Stop }> {
  const dataDirectory = await mkdtemp(join(tmpdir(), "signalbox-test-"));
  const { url, stop } = await startPrivatePostgres({ dataDirectory, settings: { fsync: "off", max_connections: 500 } });
  return { url, stop: () => stop().then(() => rm(dataDirectory, { recursive: true })) };
}

async function execute(url: string, sql: string): Promise<void> {
  const client = new pg.Client(url);
  await client.connect();
  await client.query(sql).finally(() => client.end());
}

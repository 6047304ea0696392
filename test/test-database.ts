import { randomBytes } from "node:crypto";
import pg from "pg";
import { migrate } from "../server/platform/migrate.ts";

/** A PostgreSQL server on which tests make their databases. */
export interface TestServer {
  /** As a superuser, with no pooler. */
  adminUrl: string;
  /** As Signalbox is to connect. */
  url: string;
}

export interface TestDatabase extends TestServer, AsyncDisposable {
  name: string;
}

export function onDatabase(url: string, name: string): string {
  return Object.assign(new URL(url), { pathname: name }).href;
}

/** The rows of the last statement, on a connection that has none of Signalbox's settings. */
export async function execute(url: string, sql: string): Promise<pg.QueryResultRow[]> {
  const client = new pg.Client(url).on("error", () => undefined);
  await client.connect();
  return [await client.query(sql).finally(() => client.end())].flat().at(-1)?.rows ?? [];
}

/** The run's server, which the global set-up provides. */
function sharedServer(): TestServer {
  const { SIGNALBOX_TEST_DATABASE_URL: adminUrl = "", SIGNALBOX_TEST_CLIENT_URL: url = adminUrl } = process.env;
  return { adminUrl, url };
}

/** `clauses` are those of CREATE DATABASE. */
export async function createEmptyDatabase(clauses = "", server = sharedServer()): Promise<TestDatabase> {
  const name = `signalbox_test_${randomBytes(6).toString("hex")}`;
  await execute(server.adminUrl, `create database ${name} ${clauses}`);
  return {
    name,
    url: onDatabase(server.url, name),
    adminUrl: onDatabase(server.adminUrl, name),
    [Symbol.asyncDispose]: async () => void (await execute(server.adminUrl, `drop database ${name} with (force)`)),
  };
}

/** A migrated database of the test's own. */
export function createDatabase(): Promise<TestDatabase> {
  // Copying the files takes a third less than the default, which also writes every page to the log.
  return createEmptyDatabase(`template ${process.env.SIGNALBOX_TEST_TEMPLATE} strategy file_copy`);
}

/** Migrates a database, and gives the environment in which `createDatabase` clones it. */
export async function useAsTemplate(database: TestDatabase, server: TestServer): Promise<Record<string, string>> {
  await migrate(database.url);
  // A pooler keeps its connections, and a database that has any cannot be cloned.
  await execute(
    server.adminUrl,
    `select pg_terminate_backend(pid) from pg_stat_activity where datname = '${database.name}'`,
  );
  return {
    SIGNALBOX_TEST_DATABASE_URL: server.adminUrl,
    SIGNALBOX_TEST_CLIENT_URL: server.url,
    SIGNALBOX_TEST_TEMPLATE: database.name,
  };
}

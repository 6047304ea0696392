import { randomBytes } from "node:crypto";
import pg from "pg";

async function execute(sql: string): Promise<void> {
  const client = new pg.Client(process.env.SIGNALBOX_TEST_DATABASE_URL);
  await client.connect();
  await client.query(sql).finally(() => client.end());
}

/** A migrated database of the test's own. */
export async function createDatabase(): Promise<{ url: string } & AsyncDisposable> {
  const name = `signalbox_test_${randomBytes(6).toString("hex")}`;
  await execute(`create database ${name} template ${process.env.SIGNALBOX_TEST_TEMPLATE}`);
  const url = new URL(process.env.SIGNALBOX_TEST_DATABASE_URL ?? "");
  url.pathname = name;
  return { url: url.href, [Symbol.asyncDispose]: () => execute(`drop database ${name} with (force)`) };
}

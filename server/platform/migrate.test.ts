import { expect, test } from "vitest";
import { createDatabase } from "../../test/test-database.ts";
import { checkSecret } from "./check-secret.ts";
import { migrate } from "./migrate.ts";
import { withConnection } from "./with-connection.ts";

function execute(url: string, sql: string) {
  return withConnection(url, (client) => client.query(sql));
}

test("processes that start together on an empty database apply each migration once", async () => {
  await using database = await createDatabase();
  const applied = "select migration_name, finished_at is not null as done from _prisma_migrations order by 1";
  const { rows: expected } = await execute(database.url, applied);
  await execute(database.url, "drop schema public, pgboss cascade; create schema public");

  await Promise.all(Array.from({ length: 4 }, () => migrate(database.url)));

  expect((await execute(database.url, applied)).rows).toEqual(expected);
});

test("an older program refuses a newer database", async () => {
  await using database = await createDatabase();
  await execute(
    database.url,
    "insert into _prisma_migrations (id, checksum, migration_name, finished_at) values ('later', '', '9999_later', now())",
  );

  await expect(migrate(database.url)).rejects.toThrow("upgraded by a newer Signalbox (migration 9999_later)");
});

test("a database takes only the secret that it was first started with", async () => {
  await using database = await createDatabase();
  const start = (secret: string) => checkSecret({ databaseUrl: database.url, secret });

  await Promise.all([start("first"), start("first")]);

  await expect(start("second")).rejects.toThrow("The database was made with a different secret");
  await expect(start("first")).resolves.toBeUndefined();
});

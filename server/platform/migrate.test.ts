import { readFile } from "node:fs/promises";
import { expect, test } from "vitest";
import { createDatabase, createEmptyDatabase, execute } from "../../test/test-database.ts";
import { openKeyring } from "./keyring.ts";
import { migrate } from "./migrate.ts";
import { withConnection } from "./with-connection.ts";

const APPLIED = "select migration_name, finished_at is not null as done from _prisma_migrations order by 1";
const RECORD = `create table _prisma_migrations (id varchar(36) primary key, checksum varchar(64) not null,
  finished_at timestamptz, migration_name varchar(255) not null, logs text, rolled_back_at timestamptz,
  started_at timestamptz not null default now(), applied_steps_count int not null default 0);`;

const record = (name: string, finished: string) =>
  `insert into _prisma_migrations (id, checksum, migration_name, finished_at) values ('${name}', '', '${name}', ${finished});`;
const sqlOf = (name: string) => readFile(`prisma/migrations/${name}/migration.sql`, "utf8");
const rowsAt = async (url: string, sql: string) => (await withConnection(url, (client) => client.query(sql))).rows;

async function expectUpToDate(url: string) {
  await using current = await createDatabase();
  expect(await rowsAt(url, APPLIED)).toEqual(await rowsAt(current.url, APPLIED));
}

test("processes that start together on an empty database apply each migration once", async () => {
  await using database = await createEmptyDatabase();

  await Promise.all(Array.from({ length: 4 }, () => migrate(database.adminUrl)));

  await expectUpToDate(database.adminUrl);
});

test("after the connection is cut during a migration, the next start goes on", async () => {
  await using database = await createEmptyDatabase();
  const url = database.adminUrl;
  await execute(
    url,
    `create schema trap; create sequence trap.tables;
     create function trap.cut() returns event_trigger language plpgsql as $$ begin
       if nextval('trap.tables') = 10 then perform pg_terminate_backend(pg_backend_pid()); end if; end $$;
     create event trigger cut on ddl_command_end when tag in ('CREATE TABLE') execute function trap.cut()`,
  );

  await expect(migrate(url)).rejects.toThrow(/^The migration 0001_tables did not finish.*$/);
  await migrate(url);

  await expectUpToDate(url);
});

test("a database that version 0.1.0 left in the middle of its first migration is finished", async () => {
  await using database = await createEmptyDatabase();
  const half = (await sqlOf("0001_tables")).split("-- CreateTable").slice(0, 10).join("");
  await execute(database.adminUrl, RECORD + record("0001_tables", "null") + half);

  await migrate(database.adminUrl);

  await expectUpToDate(database.adminUrl);
});

test("a database of version 0.1.0 opens where it is, and the times that its zone shifted are put right", async () => {
  await using database = await createEmptyDatabase();
  const url = database.adminUrl;
  const done = record("0001_tables", "now()") + record("0002_storage", "now()");
  await execute(url, RECORD + done + (await sqlOf("0001_tables")) + (await sqlOf("0002_storage")));
  await execute(
    url,
    `create schema app; create table invoice ();
     alter database ${database.name} set search_path = app, public;
     alter database ${database.name} set timezone = 'Europe/Berlin'`,
  );
  // As Prisma sends a time: in UTC, without saying so.
  await execute(url, "insert into person (id, name, email, updated_at) values ('a', 'A', 'a', '2026-07-01 12:00')");

  await migrate(url);

  expect(await execute(url, "select updated_at from public.person")).toEqual([
    { updated_at: new Date("2026-07-01T12:00Z") },
  ]);
  expect(await execute(url, "select from pg_tables where schemaname = 'app'")).toEqual([]);
});

test.for([
  ["encoding LATIN1 locale 'C' template template0", "", /^The database's encoding is LATIN1, .*$/],
  ["", "create table invoice ()", /^The database has other tables .* public\.invoice\. .*\?schema=NAME.*$/],
  ["", RECORD + record("20260101_theirs", "now()"), /^The database has other tables .*$/],
  ["", "create schema pgboss; create table pgboss.version ()", /^The database has other tables .* pgboss\.version.*$/],
  ["", "alter database NAME set default_transaction_read_only = on", /^The database .* is read-only\..*$/],
] as const)("a database that cannot work is refused in one line, and left as it was (%#)", async ([how, sql, line]) => {
  await using database = await createEmptyDatabase(how);
  await execute(database.adminUrl, sql.replace("NAME", database.name));
  const relations = () => execute(database.adminUrl, "select count(*) from pg_class");
  const before = await relations();

  await expect(migrate(database.adminUrl)).rejects.toThrow(line);

  expect(await relations()).toEqual(before);
});

test("an older program refuses a newer database", async () => {
  await using database = await createDatabase();
  await rowsAt(database.url, record("9999_later", "now()"));

  await expect(migrate(database.url)).rejects.toThrow("upgraded by a newer Signalbox (migration 9999_later)");
});

test("a database takes only the secret that it was first started with", async () => {
  await using database = await createDatabase();
  const start = (secret: string) => openKeyring({ databaseUrl: database.url, secret });

  await Promise.all([start("first"), start("first")]);

  await expect(start("second")).rejects.toThrow("The database was made with a different secret");
  await expect(start("first")).resolves.toMatchObject({ current: "first" });
});

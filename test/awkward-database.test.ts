import { execFile } from "node:child_process";
import { mkdtempDisposable, readFile, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { promisify } from "node:util";
import { afterAll, beforeAll, expect, test, vi } from "vitest";
import { migrate } from "../server/platform/migrate.ts";
import { withConnection } from "../server/platform/with-connection.ts";
import { LOGIN, startAwkwardServer } from "./awkward-server.ts";
import { signalbox } from "./command-line.ts";
import { freePort } from "./free-port.ts";
import { openApplication, TestRelay, take } from "./outbox.ts";
import { execute, onDatabase, useAsTemplate } from "./test-database.ts";
import { createWorld } from "./world.ts";

let server: Awaited<ReturnType<typeof startAwkwardServer>>;
let closedPort: number;

beforeAll(async () => {
  // With this delay, a commit that does not wait for the disk is still unwritten when the server is stopped.
  server = await startAwkwardServer({ fsync: "off", wal_writer_delay: "10s" });
  closedPort = await freePort();
  const environment = await useAsTemplate(await server.createSharedDatabase(), server);
  // HOME, so that the files in the user's own ~/.postgresql play no part.
  const own = { HOME: server.file(""), PGSERVICEFILE: server.file("services") };
  for (const [name, value] of Object.entries({ ...environment, ...own })) vi.stubEnv(name, value);
  await writeFile(server.file("passwords"), `*:1:*:app:wrong\n127.0.0.1:*:*:app:p@ss/w+rd #1\n`, { mode: 0o600 });
  await writeFile(server.file("services"), `[other]\nport=1\n[queues]\nhost=127.0.0.1\nport=${server.port}\n`);
});

afterAll(() => server?.[Symbol.asyncDispose]());

test("beside other tables, off UTC, as an ordinary role, over TLS and through PgBouncer, all works and can be restored", async () => {
  await using world = await createWorld();
  await using folder = await mkdtempDisposable(join(tmpdir(), "signalbox-"));
  await using copy = await server.createSharedDatabase();
  const admin = (url: string, secret: string, ...args: string[]) => {
    vi.stubEnv("DATABASE_URL", url).stubEnv("SIGNALBOX_SECRET", secret);
    return signalbox({ url: "", token: "" }, ["admin", ...args]);
  };
  const [backup, data, { secret }] = [join(folder.path, "backup"), join(folder.path, "data"), world.services.config];
  await world.webhookTrigger({ queue: "orders" });
  await world.queue("kept");

  await world.put("orders", "12 €");
  await world.put("kept", "one");
  await world.receiver.received(1);

  expect(world.receiver.bodies).toEqual(["12 €"]);
  const { pool, prisma } = world.services;
  const { rows } = await pool.query("select (extract(epoch from updated_at) * 1000)::int8 as at from definition");
  expect(rows[0].at).toBe(world.clock.now());
  expect((await prisma.definition.findFirstOrThrow()).updatedAt.getTime()).toBe(world.clock.now());
  expect((await world.rest("GET", "/readyz")).status).toBe(200);

  expect(await admin(world.databaseUrl, secret, "backup", backup, "--data-dir", data)).toMatchObject({ code: 0 });
  const elsewhere = await admin(`${copy.url}&schema=other`, "", "restore", backup, "--data-dir", `${data}-copy`);
  expect(elsewhere.stderr).toContain('The backup is of the schema "Signal box"');
  expect(await admin(copy.url, "", "restore", backup, "--data-dir", `${data}-copy`)).toMatchObject({ code: 0 });
  await migrate(copy.url);
  expect(await execute(copy.adminUrl, 'select count(*)::int from "Signal box".message')).toEqual([{ count: 2 }]);
  for (const url of [copy.adminUrl, onDatabase(server.adminUrl, new URL(world.databaseUrl).pathname)]) {
    const theirs = "select count(*)::int from pg_tables where schemaname in ('public', 'pgboss')";
    expect(await execute(url, `select body, (${theirs}) from public.message`)).toEqual([{ body: "theirs", count: 3 }]);
  }
});

const AT = "127.0.0.1:PORT/postgres";
const BY_NAME = "localhost:PORT/postgres?hostaddr=127.0.0.1";

test.for([
  [`LOGIN@${AT}`, "tls"],
  [`LOGIN@${AT}?sslmode=disable`, "refused"],
  [`LOGIN@${AT}?sslmode=allow`, "tls"],
  [`LOGIN@${AT}?sslmode=require`, "tls"],
  [`LOGIN@${AT}?ssl=true`, "tls"],
  [`LOGIN@${AT}?sslmode=require&sslrootcert=DIR/authority.crt`, "tls"],
  [`LOGIN@${AT}?sslmode=require&sslrootcert=DIR/other.crt`, "refused"],
  [`LOGIN@${AT}?sslmode=verify-ca`, "refused"],
  [`LOGIN@${AT}?sslmode=verify-ca&sslrootcert=DIR/authority.crt`, "tls"],
  [`LOGIN@${AT}?sslmode=verify-full&sslrootcert=DIR/authority.crt`, "refused"],
  [`LOGIN@${BY_NAME}&sslmode=verify-full&sslrootcert=DIR/authority.crt`, "tls"],
  [`LOGIN@${BY_NAME}&sslmode=verify-full&sslrootcert=DIR/other.crt`, "refused"],
  [`LOGIN@${BY_NAME}&sslmode=verify-full`, "refused"],
  [`LOGIN@${AT}?sslmod=require`, "refused"],
  [`LOGIN@${AT}?sslmode=required`, "refused"],
  [`LOGIN@${AT}?channel_binding=require`, "tls"],
  [`LOGIN@${AT}?user=plain_only`, "plain"],
  [`LOGIN@${AT}?user=plain_only&sslmode=require`, "refused"],
  [`LOGIN@${AT}?user=plain_only&channel_binding=require`, "refused"],
  [`by_certificate@${AT}?sslcert=DIR/client.crt&sslkey=DIR/client.key`, "tls"],
  [`by_certificate@${AT}?sslcert=DIR/client.crt&sslkey=DIR/client.key&channel_binding=require`, "refused"],
  [`by_certificate@${AT}`, "refused"],
  [`app@${AT}?password=p@ss/w+rd%20#1`, "tls"],
  [`app@${AT}?passfile=DIR/passwords`, "tls"],
  [`app@${AT}`, "refused"],
  ["LOGIN@/postgres?service=queues", "tls"],
  [`LOGIN@127.0.0.1:CLOSED,${AT}?target_session_attrs=read-write`, "tls"],
])("%s is %s, as it is to psql", async ([pattern = "", expected]) => {
  const values = { LOGIN, PORT: server.port, CLOSED: closedPort, DIR: encodeURIComponent(server.file("")) };
  const url = `postgresql://${pattern.replaceAll(/LOGIN|PORT|CLOSED|DIR/g, (word) => `${values[word as "DIR"]}`)}`;
  const sql = "select case when ssl then 'tls' else 'plain' end as way from pg_stat_ssl where pid = pg_backend_pid()";

  const ours = await withConnection(url, async (client) => (await client.query(sql)).rows[0].way).catch((error) => {
    expect(error.message).toMatch(/^(Cannot reach the database at|DATABASE_URL cannot be used:) .*\.$/);
    expect(error.message).not.toContain("w+rd");
    return "refused";
  });
  const psql = await promisify(execFile)(join(server.binDirectory, "psql"), ["-XAtwc", sql, url]).then(
    ({ stdout }) => stdout.trim(),
    () => "refused",
  );

  expect({ ours, psql }).toEqual({ ours: expected, psql: expected });
});

test("require_auth holds the server to the ways of logging in that it names", async () => {
  const connect = (methods: string) => withConnection(`${server.url}&require_auth=${methods}`, async () => "in");

  expect(await connect("scram-sha-256")).toBe("in");
  expect(await connect("!password,!none")).toBe("in");
  await expect(connect("md5")).rejects.toThrow('its way of logging in is "scram-sha-256"');
});

test("the URL's options hold through PgBouncer", async () => {
  const url = `${server.url}&options=-c%20work_mem%3D7MB`;

  expect((await withConnection(url, (client) => client.query("show work_mem"))).rows).toEqual([{ work_mem: "7MB" }]);
});

test.for([
  ["transaction", ""],
  ["transaction", "server_round_robin = 1"],
  ["statement", ""],
])("a pooler in %s mode is refused, and its sessions are left as they were (%s)", async ([mode = "", extra]) => {
  await using pooler = await server.startPooler(mode, extra);

  await expect(migrate(pooler.url)).rejects.toThrow(/^DATABASE_URL leads to a pooler in transaction .*\.$/);

  const { stdout } = await promisify(execFile)(join(server.binDirectory, "psql"), [
    "-XAtc",
    "show search_path",
    pooler.url,
  ]);
  expect(stdout.trim()).toBe('"Signal box", public');
});

test("a process is not ready once its pooler has changed to transaction mode", async () => {
  await using pooler = await server.startPooler("session");
  vi.stubEnv("SIGNALBOX_TEST_CLIENT_URL", pooler.url);
  await using world = await createWorld({ env: { SIGNALBOX_LOG_LEVEL: "silent" } });
  vi.stubEnv("SIGNALBOX_TEST_CLIENT_URL", server.url);
  const setMode = (mode: string) =>
    promisify(execFile)(join(server.binDirectory, "psql"), [
      "-Xc",
      `set pool_mode = '${mode}'`,
      onDatabase(pooler.url, "pgbouncer"),
    ]);

  await setMode("transaction");

  await vi.waitUntil(async () => (await world.rest("GET", "/readyz")).status === 503, { timeout: 60_000 });
  await setMode("session");
  for (const pool of [world.services.pool, world.services.enginePool]) pool.dropConnections();
  await vi.waitUntil(async () => (await world.rest("GET", "/readyz")).status === 200, { timeout: 60_000 });
});

test("puts that were answered outlive an immediate shutdown, though the role has synchronous_commit off", async () => {
  vi.stubEnv("SIGNALBOX_TEST_CLIENT_URL", `postgresql://${LOGIN}@127.0.0.1:${server.port}/postgres`);
  await using world = await createWorld({ env: { SIGNALBOX_LOG_LEVEL: "silent" } });
  await world.queue("orders");
  const started = "select pg_postmaster_start_time()::text as at";
  const [before] = await execute(server.adminUrl, `checkpoint; ${started}`);
  const postmaster = Number.parseInt(await readFile(join(server.cluster, "postmaster.pid"), "utf8"), 10);

  for (let count = 0; count < 30; count++) await world.put("orders", `${count}`);
  process.kill(postmaster, "SIGQUIT");

  await vi.waitFor(async () => expect(await execute(server.adminUrl, started)).not.toEqual([before]), 100_000);
  expect((await world.services.pool.query("select count(*) from message")).rows).toEqual([{ count: 30 }]);
});

test("an outbox is relayed through a pooler that shares sessions, as an ordinary role", async () => {
  await using world = await createWorld();
  await using database = await server.createSharedDatabase();
  await using pooler = await server.startPooler("transaction");
  await execute(database.adminUrl, "create schema shop authorization app");
  const application = await openApplication(`${database.adminUrl}&options=-c%20role%3Dapp%20-c%20search_path%3Dshop`);
  await world.queue("orders");
  await using _relay = new TestRelay(`${onDatabase(pooler.url, database.name)}&schema=shop`, world);

  await application
    .query("insert into signalbox_outbox (queue, body) values ('orders', '12 €')")
    .finally(() => application.end());

  expect(await take(world, "orders", 1)).toMatchObject([{ body: "12 €" }]);
});

import { once } from "node:events";
import { type AddressInfo, connect, createServer } from "node:net";
import pg from "pg";
import { pino } from "pino";
import { expect, test, vi } from "vitest";
import { createEmptyDatabase, execute } from "../../test/test-database.ts";
import { createWorld } from "../../test/world.ts";
import { systemClock } from "./clock.ts";
import { readConfig } from "./config.ts";
import { createPool, isOutage } from "./database.ts";
import { keyringOf } from "./keyring.ts";
import { migrate } from "./migrate.ts";
import { closePlatform, createPlatform } from "./platform.ts";
import { bossSchemaFor, lockSpace, schemaOf } from "./postgres/schema.ts";

const withParameter = (url: string, pair: string) => `${url}${url.includes("?") ? "&" : "?"}${pair}`;

async function engineSettings(url: string, ...names: string[]) {
  const pool = createPool(url, pino({ level: "silent" }), "engine");
  const sql = "select current_setting(name) as value from unnest($1::text[]) name";
  return (await pool.query(sql, [names]).finally(() => pool.end())).rows.map((row) => row.value);
}

test("commits are durable, and a stronger setting is kept", async () => {
  await using database = await createEmptyDatabase();

  for (const [given, used] of Object.entries({ off: "on", local: "local", remote_apply: "remote_apply" })) {
    await execute(database.adminUrl, `alter database ${database.name} set synchronous_commit = ${given}`);
    expect(await engineSettings(database.adminUrl, "synchronous_commit")).toEqual([used]);
  }
});

test("the URL's options hold beside ours, and of two timeouts the shorter", async () => {
  await using database = await createEmptyDatabase();
  const given = {
    "-c work_mem=7MB": "7MB",
    "--lock-timeout=3s": "3s",
    "-capplication_name=two\\ words": "two words",
    "-c statement_timeout=8s": "8s",
    "-c idle_in_transaction_session_timeout=1h": "5s",
    "-c enable_seqscan=on": "off",
    "-c TimeZone=Asia/Tokyo": "UTC",
    "-c synchronous_commit=off": "on",
  };
  const names = Object.keys(given).map((option) => option.replace(/^(-c ?|--)|=.*/g, "").replace("-", "_"));
  const url = withParameter(database.url, `options=${encodeURIComponent(Object.keys(given).join(" "))}`);

  expect(await engineSettings(url, ...names)).toEqual(Object.values(given));
});

test("a login that is refused is an outage, through Prisma too", async () => {
  await using database = await createEmptyDatabase();
  const { platform } = open(withParameter(database.adminUrl, "dbname=missing"));

  for (const query of [platform.pool.query("select"), platform.prisma.tenant.count()])
    expect(await query.catch(isOutage)).toBe(true);
  await closePlatform(platform);
});

test("a connection that is reset as a transaction commits is an outage", async () => {
  await using database = await createEmptyDatabase();
  const { host, port } = new pg.Client(database.adminUrl);
  let resets = false;
  await using relay = createServer((near) => {
    const far = host.startsWith("/") ? connect(`${host}/.s.PGSQL.${port}`) : connect(port, host);
    for (const socket of [near, far])
      socket.on("error", () => undefined).on("close", () => (socket === far ? near : far).destroy());
    near.on("data", (bytes) => (resets ? near.resetAndDestroy() : far.write(bytes)));
    far.pipe(near);
  }).listen(0, "127.0.0.1");
  await once(relay, "listening");
  const url = Object.assign(new URL(database.adminUrl), { host: `127.0.0.1:${(relay.address() as AddressInfo).port}` });
  for (const name of ["host", "port"]) url.searchParams.delete(name);
  await using opened = open(url.href);

  const committed = opened.platform.prisma.$transaction(async (transaction) => {
    await transaction.$executeRaw`select`;
    resets = true;
  });
  expect(await committed.catch((error) => [resets, error.message, isOutage(error)])).toEqual([
    true,
    "ConnectionClosed",
    true,
  ]);
});

function open(databaseUrl: string) {
  const given = { databaseUrl, keyring: keyringOf("secret"), role: "all", localUrl: "" } as const;
  const platform = createPlatform(readConfig(given, {}), systemClock, new AbortController().signal);
  return { platform, [Symbol.asyncDispose]: () => closePlatform(platform) };
}

test("two installations in one database share no table, notice or lock", async () => {
  await using database = await createEmptyDatabase();
  const urls = ["schema=one", "options=-csearch_path%3Dtwo"].map((pair) => withParameter(database.adminUrl, pair));
  await Promise.all(urls.map(migrate));
  await using one = open(urls[0]);
  await using two = open(urls[1]);
  await using twoAgain = open(urls[1]);
  for (const { platform } of [one, two, twoAgain]) await platform.notices.start();
  const heard: number[] = [];
  two.platform.notices.on("due", (ids) => heard.push(...ids));

  await one.platform.prisma.tenant.create({ data: { name: "acme" } });
  one.platform.notices.publish("due", [1]);
  await one.platform.activity.idle();
  twoAgain.platform.notices.publish("due", [2]);

  await vi.waitUntil(() => heard.length > 0, { timeout: 60_000 });
  expect(heard).toEqual([2]);
  expect(await two.platform.prisma.tenant.count()).toBe(0);
  expect(await one.platform.notices.liveProcesses()).toEqual(new Set([one.platform.processId]));
  for (const { platform } of [one, two]) {
    const { rows } = await platform.pool.query(`select pg_try_advisory_lock(${lockSpace("test")}, 1) as mine`);
    expect(rows).toEqual([{ mine: true }]);
  }
  const schemas =
    "select distinct schemaname as name from pg_tables where schemaname !~ '^(pg_|information)' order by 1";
  expect(await execute(database.adminUrl, schemas)).toEqual([{ name: "one" }, { name: "two" }]);
});

test("an index that an upgrade of pg-boss asks for is built", async () => {
  await using world = await createWorld();
  await world.restart("web");
  const boss = `"${bossSchemaFor(await schemaOf(world.services.pool))}"`;
  await world.services.pool.query(`
    insert into ${boss}.bam (name, version, table_name, command)
      values ('later', 1, 'job_common', 'CREATE INDEX CONCURRENTLY IF NOT EXISTS later ON ${boss}.job_common (name)');
    update ${boss}.version set bam_on = null`);

  await world.restart();

  const built = `select from pg_index where indexrelid = to_regclass('${boss}.later') and indisvalid`;
  await vi.waitUntil(async () => (await world.services.pool.query(built)).rowCount, { timeout: 20_000 });
  expect(await world.services.boss.getBamEntries()).toMatchObject([{ name: "later", error: null }]);
});

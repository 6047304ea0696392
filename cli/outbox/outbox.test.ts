import { randomUUID } from "node:crypto";
import type pg from "pg";
import { afterAll, afterEach, beforeAll, beforeEach, expect, test } from "vitest";
import { bytesOf, SignalboxError } from "../../client/index.ts";
import { FULL_ACCESS } from "../../server/identity/tenants/grants.ts";
import type { Server } from "../../server/main.ts";
import { CommandLine, signalbox } from "../../test/command-line.ts";
import { type Meddle, openApplication, TestRelay, take } from "../../test/outbox.ts";
import { createEmptyDatabase, execute, type TestDatabase } from "../../test/test-database.ts";
import { signedIn } from "../../test/visitor.ts";
import { createWorld, type World } from "../../test/world.ts";
import { Database } from "./database.ts";
import { readStatus, type Status } from "./status.ts";
import { CREATE_TABLE } from "./table.sql.ts";

let world: World;
let database: TestDatabase;
let application: pg.Client;
/** Each test has a new one. */
let queue: string;

beforeAll(async () => {
  [world, database] = await Promise.all([createWorld(), createEmptyDatabase()]);
  await execute(database.adminUrl, `alter database ${database.name} set default_transaction_isolation = serializable`);
});
beforeEach(async () => {
  application = await openApplication(database.adminUrl);
  queue = randomUUID();
  await world.queue(queue);
});
afterEach(() => application.end());
afterAll(() => Promise.all([world[Symbol.asyncDispose](), database[Symbol.asyncDispose]()]));

const startRelay = (meddle?: Meddle): TestRelay => new TestRelay(database.adminUrl, world, meddle);
const bodies = async (count: number, from = queue): Promise<unknown[]> =>
  (await take(world, from, count)).map(({ body }) => body);

async function insert(...rows: Record<string, unknown>[]): Promise<void> {
  for (const given of rows) {
    const row = { queue, ...given };
    const places = Object.keys(row).map((_, index) => `$${index + 1}`);
    await application.query(
      `insert into signalbox_outbox (${Object.keys(row)}) values (${places})`,
      Object.values(row),
    );
  }
}

function status(): Promise<Status> {
  const own = new Database(database.adminUrl);
  return readStatus(own).finally(() => own.close());
}

async function expectNothingLeft(...relays: TestRelay[]): Promise<void> {
  for (const relay of relays) await relay.stop();
  expect((await status()).destinations).toEqual([]);
  expect(await world.depth(queue)).toBe(0);
}

/** A relay that freezes at its first put, before or after the server has it. Its stamps are made to look old. */
async function frozenRelay(when: "before" | "after"): Promise<{ relay: TestRelay; wake(): void }> {
  const [frozen, woken] = [Promise.withResolvers<void>(), Promise.withResolvers<void>()];
  const relay = startRelay(async (send) => {
    const answer = when === "after" ? await send() : undefined;
    frozen.resolve();
    await woken.promise;
    return answer ?? send();
  });
  await frozen.promise;
  await application.query(`
    create or replace function age() returns trigger language plpgsql as
      $$ begin new.batch_renewed_at = '2000-01-01'; return new; end $$;
    create trigger age before update on signalbox_outbox for each row when (new.batch = old.batch) execute function age();
    update signalbox_outbox set batch_renewed_at = null where batch is not null`);
  return { relay, wake: woken.resolve };
}

test("the commands install the table, relay rows, and show and retry one that is set aside", async () => {
  const line = (...words: string[]): string[] => ["outbox", ...words, "--database-url", database.adminUrl];
  await application.query("drop table signalbox_outbox");
  expect(await signalbox(world, line("relay"))).toMatchObject({
    code: 1,
    stderr: expect.stringContaining("outbox install"),
  });
  expect((await signalbox(world, line("install"))).stdout).toContain("Made the table");
  await application.query(`begin; insert into signalbox_outbox (queue, body) values ('orders', '{"total": 120}')`);
  expect((await signalbox(world, line("install"))).stdout).toContain("already installed");
  await application.query(`commit; ${(await signalbox(world, "outbox install --print")).stdout}`);

  await using relay = new CommandLine(world, line("relay"));
  await relay.said("Set aside row 1 for queue orders");
  expect((await signalbox(world, line("status"))).stdout).toMatch(/1 +queue orders +- +There is no queue "orders"/);
  await world.queue("orders");
  expect((await signalbox(world, line("retry", "1"))).stdout).toContain("1 row again");

  expect(await take(world, "orders", 1)).toMatchObject([{ body: '{"total": 120}', contentType: "application/json" }]);
  expect((await relay.stop()).code).toBe(0);
  await expectNothingLeft();
});

test("bodies arrive byte for byte, with all that a put can carry", async () => {
  const texts = ['{"path": "C:\\\\new\\n",  "n": 12345678901234567890}', "12 € 😀 '\\x41", "\ufeff{\r\n", ""];
  const bytes = Buffer.from(Array.from({ length: 4 * 2 ** 20 }, (_, index) => index % 251));
  await insert(...texts.map((body) => ({ body })), { body_bytes: bytes });
  await application.query(`insert into signalbox_outbox (queue, body) values ($1, jsonb_build_object('é', 1))`, [
    queue,
  ]);
  const options = { label: "paid", priority: 0, headers: { team: "shop" }, trace: true };
  const named = {
    group_key: "g",
    content_type: "text/csv",
    correlation_id: "c",
    reply_to: "replies",
    app_specific: 2 ** 32 - 1,
  };
  const keyed = { body: "a,b", ...options, ...named, ttl_seconds: 600, idempotency_key: "k" };
  await insert({ body: "later", delay_seconds: 60 }, keyed, keyed);
  await using _relay = startRelay();

  const messages = await take(world, queue, 7);

  const expected = [...texts, bytes, '{"é": 1}', "a,b"].map((body) => Buffer.from(body));
  expect(messages.map((message, index) => bytesOf(message).equals(expected[index] as Buffer))).not.toContain(false);
  expect(messages[6]).toMatchObject({
    ...options,
    group: "g",
    contentType: "text/csv",
    correlationId: "c",
    replyTo: "replies",
    appSpecific: 2 ** 32 - 1,
  });
  expect(await world.receive(queue)).toEqual([]);
  await world.advance(60);
  expect(await bodies(1)).toEqual(["later"]);
  const asHex = application.query("insert into signalbox_outbox (queue, body) values ('q', 'ab'::bytea)");
  await expect(asHex).rejects.toThrow("bytes_go_in_body_bytes");
});

test("a row can name a topic, a customer and a manager", async () => {
  await world.api.managers.put.mutate({ name: "east" });
  await world.api.topics.put.mutate({ name: "events", manager: "east" });
  await world.api.customers.put.mutate({ name: "shop" });
  const subscription = { name: "all", manager: "east", topic: "events", customer: "shop" };
  await world.api.subscriptions.put.mutate({ ...subscription, webhook: { url: world.receiver.url } });
  const called = Promise.withResolvers<string>();
  world.receiver.respond = ({ text }) => {
    called.resolve(text);
    return 200;
  };
  await insert(
    { queue: null, topic: "events", manager: "east", customer: "shop", body: "news" },
    { queue: null, topic: queue, body: "" },
  );
  await using relay = startRelay();

  expect(await called.promise).toBe("news");
  await relay.said("It is a queue");
});

test("a slow transaction holds up nobody, and its row goes before the next of its group", async () => {
  await using relay = startRelay();
  await application.query("begin");
  await insert({ body: "slow", group_key: "g" });
  const quick = (body: string, group = ""): string =>
    `insert into signalbox_outbox (queue, body, group_key) values ('${queue}', '${body}', '${group}');`;
  await execute(database.adminUrl, `begin; ${quick("never")} rollback; ${quick("quick")}`);
  expect(await bodies(1)).toEqual(["quick"]);

  await application.query(`commit; ${quick("next", "g")}`);

  expect(await bodies(2)).toEqual(["slow", "next"]);
  await expectNothingLeft(relay);
});

test("two relays put a backlog once and in order, though every third answer is lost", async () => {
  await application.query("insert into signalbox_outbox (queue, body) select $1, generate_series(1, 4500)", [queue]);
  let puts = 0;
  const lose: Meddle = async (send) => {
    const answer = await send();
    if (puts++ % 3 === 0) throw new SignalboxError({ code: "unreachable", status: 0, detail: "Lost." });
    return answer;
  };
  await using one = startRelay(lose);
  await using other = startRelay(lose);

  expect(await bodies(4500)).toEqual(Array.from({ length: 4500 }, (_, index) => `${index + 1}`));
  await expectNothingLeft(one, other);
});

test.each(["before", "after"] as const)(
  "a relay that freezes %s its put is taken over, and adds nothing when it wakes",
  async (when) => {
    await insert({ body: "1" }, { body: "2" });
    const { relay, wake } = await frozenRelay(when);
    await insert({ body: "3" });
    await using successor = startRelay();
    expect(await bodies(3)).toEqual(["1", "2", "3"]);

    wake();

    await expectNothingLeft(relay, successor);
    expect([...relay.lines, ...successor.lines].join()).not.toContain("restored");
  },
);

test("a batch in doubt is known a month later, after its queue was deleted and made again", async () => {
  await insert({ body: "old" });
  const { relay, wake } = await frozenRelay("after");
  expect(await bodies(1)).toEqual(["old"]);
  await world.api.queues.delete.mutate({ name: queue });
  await world.advance(30 * 86_400);
  await world.queue(queue);
  await insert({ body: "new" });
  await using successor = startRelay();

  expect(await bodies(1)).toEqual(["new"]);
  wake();
  await expectNothingLeft(relay, successor);
});

test("a restored row is sent again with a warning, and rows that reuse old ids are not taken for repeats", async () => {
  await insert({ body: "in the backup" });
  const { relay, wake } = await frozenRelay("before");
  await application.query("create temporary table backup as select * from signalbox_outbox");
  wake();
  await relay.stop();
  await using next = startRelay();
  await insert({ body: "after the backup" });
  expect(await bodies(2)).toEqual(["in the backup", "after the backup"]);

  await application.query(`
    truncate signalbox_outbox restart identity; select nextval('signalbox_outbox_id_seq');
    insert into signalbox_outbox overriding system value select * from backup`);
  expect(await bodies(1)).toEqual(["in the backup"]);
  await insert({ body: "after the restore" });

  expect(await bodies(1)).toEqual(["after the restore"]);
  await next.said("may have been put before");
  await expectNothingLeft(next);
});

test("a relay that wakes to a new table deletes none of its rows, and outlasts its connections and the server", async () => {
  await insert({ body: "old table" });
  const { relay, wake } = await frozenRelay("after");
  await application.query("drop table signalbox_outbox");
  await application.query(CREATE_TABLE);
  await insert({ body: "new table" });
  wake();
  expect(await bodies(2)).toEqual(["old table", "new table"]);

  const server = world.servers[0] as Server;
  await server.stop();
  world.servers[0] = { ...server, stop: async () => undefined };
  await application.query(`
    select pg_terminate_backend(pid) from pg_stat_activity where datname = current_database() and pid <> pg_backend_pid()`);
  await insert({ body: "during the outage" });
  await relay.said("Waiting for Signalbox");
  await world.restart();

  expect(await bodies(1)).toEqual(["during the outage"]);
  await expectNothingLeft(relay);
});

test("a refused row is set aside with its cause, and holds only its group until it is put right or deleted", async () => {
  await insert(
    { body: "a1", group_key: "a" },
    { body: "a2", group_key: "a", priority: 99 },
    { body: "a3", group_key: "a" },
    { body: "b1", group_key: "b", customer: "nobody" },
    { body: "b2", group_key: "b" },
    { body: "x".repeat(6 * 2 ** 20) },
    { body: "x", group_key: "long".repeat(5000), headers: "[1]" },
    { body: "free" },
  );
  await using relay = startRelay();
  expect(await bodies(2)).toEqual(["a1", "free"]);

  const { destinations, setAside } = await status();
  expect(destinations).toMatchObject([{ held: 2, setAside: 4 }]);
  const causes = [/^priority: /, /"nobody"/, /at most 4 MiB/, /^group: /];
  expect(setAside.map(({ error }) => error)).toEqual(causes.map((cause) => expect.stringMatching(cause)));

  await application.query("update signalbox_outbox set priority = null, error = null where body = 'a2'");
  await application.query("delete from signalbox_outbox where error is not null");
  await insert({ body: "a4", group_key: "a" }, { body: "b3", group_key: "b" });
  const later = await bodies(5);
  expect(later.filter((body) => `${body}`.startsWith("a"))).toEqual(["a2", "a3", "a4"]);
  expect(later.filter((body) => `${body}`.startsWith("b"))).toEqual(["b2", "b3"]);
  await expectNothingLeft(relay);
});

test("a queue that is full, inhibited or forbidden waits, holds up no other, and has nothing set aside", async () => {
  await world.queue("small", { maxDepth: 2 });
  await world.queue("shut", { putEnabled: false });
  await world.queue("private");
  const sender = await world.withToken([queue, "small", "shut"].map((queues) => ({ queues, permissions: ["send"] })));
  await insert(
    ...["1", "2", "3"].map((body) => ({ queue: "small", body })),
    { queue: "shut", body: "" },
    { queue: "private", body: "" },
  );
  await using relay = new TestRelay(database.adminUrl, sender);
  for (const name of ["small", "shut", "private"]) await relay.said(`Waiting for queue ${name}`);
  await insert({ body: "through" });
  expect(await bodies(1)).toEqual(["through"]);

  await world.queue("shut");
  expect([await bodies(3, "small"), await bodies(1, "shut")]).toEqual([["1", "2", "3"], [""]]);
  await relay.stop();
  const left = { destination: "queue private", waiting: 1, waitingFor: expect.stringContaining("send") };
  expect(await status()).toMatchObject({ destinations: [left], setAside: [] });
});

test("a row whose reply the token may not send is set aside, and the queue goes on", async () => {
  await insert({ body: "asks", reply_to: "private" }, { body: "tells" });
  await using _relay = new TestRelay(
    database.adminUrl,
    await world.withToken([{ queues: queue, permissions: ["send"] }]),
  );

  expect(await bodies(1)).toEqual(["tells"]);
  expect((await status()).setAside).toMatchObject([{ id: 1, error: expect.stringContaining("private") }]);
});

test("a revoked token ends the relay, and sets nothing aside", async () => {
  const sender = await world.withToken(FULL_ACCESS);
  await using relay = new TestRelay(database.adminUrl, sender);
  await relay.said("Relaying");
  const owner = await signedIn(world, "owner");
  await owner.api.accounts.tokens.revoke.mutate({ id: (await sender.api.accounts.whoami.query({})).actor.id });
  await insert({ body: "kept" });

  await expect(relay.ended).rejects.toMatchObject({ code: "unauthenticated" });
  expect(await status()).toMatchObject({ destinations: [{ waiting: 1 }], setAside: [] });
});

import { expect, test } from "vitest";
import { bytesOf } from "../../client/index.ts";
import { FULL_ACCESS } from "../../server/identity/tenants/grants.ts";
import { CommandLine, signalbox } from "../../test/command-line.ts";
import { TestRelay, take } from "../../test/outbox.ts";
import { OutboxStage } from "../../test/outbox-stage.ts";
import { execute } from "../../test/test-database.ts";
import { signedIn } from "../../test/visitor.ts";

const stage = new OutboxStage();

test("the commands install the table, relay rows, and show and retry one that is set aside", async () => {
  const line = (...words: string[]): string[] => ["outbox", ...words, "--database-url", stage.database.adminUrl];
  await stage.application.query("drop table signalbox_outbox");
  expect(await signalbox(stage.world, line("relay"))).toMatchObject({
    code: 1,
    stderr: expect.stringContaining("outbox install"),
  });
  expect((await signalbox(stage.world, line("install"))).stdout).toContain("Made the table");
  await stage.application.query(
    `begin; insert into signalbox_outbox (queue, body) values ('orders', '{"total": 120}')`,
  );
  expect((await signalbox(stage.world, line("install"))).stdout).toContain("already installed");
  await stage.application.query(`commit; ${(await signalbox(stage.world, "outbox install --print")).stdout}`);

  await using relay = new CommandLine(stage.world, line("relay"));
  await relay.said("Set aside row 1 for queue orders");
  expect((await signalbox(stage.world, line("status"))).stdout).toMatch(
    /1 +queue orders +- +There is no queue "orders"/,
  );
  await stage.world.queue("orders");
  expect((await signalbox(stage.world, line("retry", "1"))).stdout).toContain("1 row again");

  expect(await take(stage.world, "orders", 1)).toMatchObject([
    { body: '{"total": 120}', contentType: "application/json" },
  ]);
  expect((await relay.stop()).code).toBe(0);
  await stage.expectNothingLeft();
});

test("bodies arrive byte for byte, with all that a put can carry", async () => {
  const texts = ['{"path": "C:\\\\new\\n",  "n": 12345678901234567890}', "12 € 😀 '\\x41", "\ufeff{\r\n", ""];
  const bytes = Buffer.from(Array.from({ length: 4 * 2 ** 20 }, (_, index) => index % 251));
  await stage.insert(...texts.map((body) => ({ body })), { body_bytes: bytes });
  await stage.application.query(`insert into signalbox_outbox (queue, body) values ($1, jsonb_build_object('é', 1))`, [
    stage.queue,
  ]);
  const options = { label: "paid", priority: 0, headers: { team: "shop" }, trace: true, acknowledge: ["failure"] };
  await stage.world.queue("replies");
  const named = {
    group_key: "g",
    content_type: "text/csv",
    correlation_id: "c",
    reply_to: "replies",
    app_specific: 2 ** 32 - 1,
  };
  const keyed = { body: "a,b", ...options, ...named, ttl_seconds: 600, idempotency_key: "k" };
  await stage.insert(
    { body: "later", delay_seconds: 60 },
    { body: "later still", deliver_at: new Date(Date.now() + 86_400_000) },
    keyed,
    keyed,
  );
  await using _relay = stage.startRelay();

  const messages = await take(stage.world, stage.queue, 7);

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
  expect(await stage.world.receive(stage.queue)).toEqual([]);
  await stage.world.advance(60);
  expect(await stage.bodies(1)).toEqual(["later"]);
  await stage.world.advance(86_400);
  expect(await stage.bodies(1)).toEqual(["later still"]);
  const asHex = stage.application.query("insert into signalbox_outbox (queue, body) values ('q', 'ab'::bytea)");
  await expect(asHex).rejects.toThrow("bytes_go_in_body_bytes");
});

test("a row can name a topic, a customer and a manager", async () => {
  await stage.world.api.managers.put.mutate({ name: "east" });
  await stage.world.api.topics.put.mutate({ name: "events", manager: "east" });
  await stage.world.api.customers.put.mutate({ name: "shop" });
  const subscription = { name: "all", manager: "east", topic: "events", customer: "shop" };
  await stage.world.api.subscriptions.put.mutate({ ...subscription, webhook: { url: stage.world.receiver.url } });
  const called = Promise.withResolvers<string>();
  stage.world.receiver.respond = ({ text }) => {
    called.resolve(text);
    return 200;
  };
  await stage.insert(
    { queue: null, topic: "events", manager: "east", customer: "shop", body: "news" },
    { queue: null, topic: stage.queue, body: "" },
  );
  await using relay = stage.startRelay();

  expect(await called.promise).toBe("news");
  await relay.said("It is a queue");
});

test("a slow transaction holds up nobody, and its row goes before the next of its group", async () => {
  await using relay = stage.startRelay();
  await stage.application.query("begin");
  await stage.insert({ body: "slow", group_key: "g" });
  const quick = (body: string, group = ""): string =>
    `insert into signalbox_outbox (queue, body, group_key) values ('${stage.queue}', '${body}', '${group}');`;
  await execute(stage.database.adminUrl, `begin; ${quick("never")} rollback; ${quick("quick")}`);
  expect(await stage.bodies(1)).toEqual(["quick"]);

  await stage.application.query(`commit; ${quick("next", "g")}`);

  expect(await stage.bodies(2)).toEqual(["slow", "next"]);
  await stage.expectNothingLeft(relay);
});

test("a refused row is set aside with its cause, and holds only its group until it is put right or deleted", async () => {
  await stage.insert(
    { body: "a1", group_key: "a" },
    { body: "a2", group_key: "a", priority: 99 },
    { body: "a3", group_key: "a" },
    { body: "b1", group_key: "b", customer: "nobody" },
    { body: "b2", group_key: "b" },
    { body: "x".repeat(6 * 2 ** 20) },
    { body: "x", group_key: "long".repeat(5000), headers: "[1]" },
    { body: "free" },
  );
  await using relay = stage.startRelay();
  expect(await stage.bodies(2)).toEqual(["a1", "free"]);

  const { destinations, setAside } = await stage.status();
  expect(destinations).toMatchObject([{ held: 2, setAside: 4 }]);
  const causes = [/^priority: /, /"nobody"/, /at most 4 MiB/, /^group: /];
  expect(setAside.map(({ error }) => error)).toEqual(causes.map((cause) => expect.stringMatching(cause)));

  await stage.application.query("update signalbox_outbox set priority = null, error = null where body = 'a2'");
  await stage.application.query("delete from signalbox_outbox where error is not null");
  await stage.insert({ body: "a4", group_key: "a" }, { body: "b3", group_key: "b" });
  const later = await stage.bodies(5);
  expect(later.filter((body) => `${body}`.startsWith("a"))).toEqual(["a2", "a3", "a4"]);
  expect(later.filter((body) => `${body}`.startsWith("b"))).toEqual(["b2", "b3"]);
  await stage.expectNothingLeft(relay);
});

test("the rows that are held behind a refused one are passed many at a time", async () => {
  await stage.insert({ body: "refused", group_key: "g", priority: 99 });
  await stage.application.query(
    "insert into signalbox_outbox (queue, group_key, body) select $1, 'g', generate_series(1, 2000)",
    [stage.queue],
  );
  await stage.insert({ body: "free" });
  await using _relay = stage.startRelay();

  expect(await stage.bodies(1)).toEqual(["free"]);
  const { rows } = await stage.application.query(
    "select count(distinct xmin::text)::int as updates from signalbox_outbox where held",
  );
  expect(rows[0].updates).toBeLessThan(20);
});

test("a queue that is full, inhibited or forbidden waits, holds up no other, and has nothing set aside", async () => {
  await stage.world.queue("small", { maxDepth: 2 });
  await stage.world.queue("shut", { putEnabled: false });
  await stage.world.queue("private");
  const sender = await stage.world.withToken(
    [stage.queue, "small", "shut"].map((queues) => ({ queues, permissions: ["send"] })),
  );
  await stage.insert(
    ...["1", "2", "3"].map((body) => ({ queue: "small", body })),
    { queue: "shut", body: "" },
    { queue: "private", body: "" },
  );
  await using relay = new TestRelay(stage.database.adminUrl, sender);
  for (const name of ["small", "shut", "private"]) await relay.said(`Waiting for queue ${name}`);
  await stage.insert({ body: "through" });
  expect(await stage.bodies(1)).toEqual(["through"]);

  await stage.world.queue("shut");
  expect([await stage.bodies(3, "small"), await stage.bodies(1, "shut")]).toEqual([["1", "2", "3"], [""]]);
  await relay.stop();
  const left = { destination: "queue private", waiting: 1, waitingFor: expect.stringContaining("send") };
  expect(await stage.status()).toMatchObject({ destinations: [left], setAside: [] });
});

test("a row whose reply the token may not send is set aside, and the queue goes on", async () => {
  await stage.insert({ body: "asks", reply_to: "private", acknowledge: ["arrival"] }, { body: "tells" });
  await using _relay = new TestRelay(
    stage.database.adminUrl,
    await stage.world.withToken([{ queues: stage.queue, permissions: ["send"] }]),
  );

  expect(await stage.bodies(1)).toEqual(["tells"]);
  expect((await stage.status()).setAside).toMatchObject([{ id: 1, error: expect.stringContaining("private") }]);
});

test("a revoked token ends the relay, and sets nothing aside", async () => {
  const sender = await stage.world.withToken(FULL_ACCESS);
  await using relay = new TestRelay(stage.database.adminUrl, sender);
  await relay.said("Relaying");
  const owner = await signedIn(stage.world, "owner");
  await owner.api.accounts.tokens.revoke.mutate({ id: (await sender.api.accounts.whoami.query({})).actor.id });
  await stage.insert({ body: "kept" });

  await expect(relay.ended).rejects.toMatchObject({ code: "unauthenticated" });
  expect(await stage.status()).toMatchObject({ destinations: [{ waiting: 1 }], setAside: [] });
});

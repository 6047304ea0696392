import { expect, test } from "vitest";
import { DEAD, numbered, peekAll, peekBodies } from "../../../test/recovery.ts";
import { createWorld } from "../../../test/world.ts";
import { isoTime } from "../../platform/clock.ts";

test("peeking shows messages in a reader's order, then the rest with why they wait, and takes none", async () => {
  await using world = await createWorld();
  await world.queue("orders");
  await world.put("orders", "leased");
  await world.receive("orders");
  await world.put(
    "orders",
    { body: "low", group: "g" },
    { body: "behind", group: "g" },
    { body: "late", delaySeconds: 60 },
    { body: "high", priority: 9 },
  );

  const { body } = await world.rest("GET", "/v1/queues/orders/messages");

  expect(body).toMatchObject({
    nextCursor: null,
    messages: [
      { body: "high", state: "ready", why: "No reader or trigger has taken it yet." },
      { body: "low", state: "ready" },
      { body: "leased", state: "leased" },
      { body: "behind", state: "blocked" },
      { body: "late", state: "delayed", until: isoTime(world.clock.now() + 60_000) },
    ],
  });
  expect(await peekAll(world, "orders", { limit: 1 })).toEqual(body.messages);
  for (const { state, body: text } of body.messages.slice(2))
    expect(await peekBodies(world, "orders", { state })).toEqual([text]);
  expect((await world.receive("orders")).map((it) => it.body)).toEqual(["high", "low"]);
});

test("a message that a peek trigger is retrying is listed once, and one that waits for an endpoint names it", async () => {
  await using world = await createWorld();
  await world.webhookTrigger({ queue: "watched", processing: "peek" });
  await world.webhookTrigger({ queue: "held", endpoint: { paused: true } });
  world.receiver.answer(500);
  await world.put("watched", "one");
  await world.put("held", "two");
  await world.runUntilIdle();

  expect(await peekAll(world, "watched")).toMatchObject([{ body: "one", state: "ready" }]);
  expect(await peekAll(world, "held")).toMatchObject([
    { state: "parked", why: expect.stringContaining('"held", which is paused') },
  ]);
});

test("a page is capped in bytes unless bodies are left out, and other bytes come as base64", async () => {
  await using world = await createWorld();
  await world.queue("big");
  const bytes = Buffer.alloc(3 * 2 ** 20, 0xff);
  for (const _ of numbered(3)) await world.rest("POST", "/v1/queues/big/messages", bytes);

  const first = await world.api.browsing.peek.query({ name: "big" });
  const second = await world.api.browsing.peek.query({ name: "big", cursor: first.nextCursor });
  const bare = await world.rest("GET", "/v1/queues/big/messages?bodies=false");

  expect([first.messages.length, second.messages.length, second.nextCursor]).toEqual([2, 1, null]);
  expect(first.messages[0]?.bodyBase64 === bytes.toString("base64")).toBe(true);
  expect(bare.body.messages).toMatchObject(numbered(3).map(() => ({ size: bytes.length })));
  expect(JSON.stringify(bare.body)).not.toMatch(/"body/);
});

test("waiting and retained messages are found by id, label, correlation id, group, time and filter", async () => {
  await using world = await createWorld();
  await world.queue("orders");
  const [old] = await world.put("orders", { body: '{"n":1}', label: "café", correlationId: "c" });
  await world.drain("orders");
  await world.advance(60);
  const middle = isoTime(world.clock.now() - 30_000);
  await world.put("orders", { body: '{"n":2}', label: "café", group: "g" }, "not JSON");
  const find = (search: object) => peekBodies(world, "orders", { state: "any", ...search });

  expect(await find({ id: old })).toEqual(['{"n":1}']);
  expect(await find({ label: "café", limit: 1 })).toEqual(['{"n":2}', '{"n":1}']);
  expect(await find({ label: "café", state: "waiting" })).toEqual(['{"n":2}']);
  expect(await find({ label: "café", group: "g" })).toEqual(['{"n":2}']);
  expect(await find({ correlationId: "c" })).toEqual(['{"n":1}']);
  expect(await find({ state: "consumed" })).toEqual(['{"n":1}']);
  expect(await find({ to: middle })).toEqual(['{"n":1}']);
  expect(await find({ from: middle })).toEqual(['{"n":2}', "not JSON"]);
  expect(await find({ filter: "json.n > 0" })).toEqual(['{"n":2}', '{"n":1}']);
  expect((await world.rest("GET", "/v1/messages?correlationId=c")).body.messages).toMatchObject([
    { id: old, queue: "orders" },
  ]);
  expect((await world.rest("GET", `/v1/messages/${old}`)).body).toMatchObject({
    body: '{"n":1}',
    state: "consumed",
    places: [{ queue: "orders", state: "consumed" }],
  });
});

test("a filter looks at a bounded number for each page, and its cursor leads to the rest", async () => {
  await using world = await createWorld();
  await world.queue("orders");
  for (const from of [0, 1000, 2000]) await world.put("orders", ...numbered(1000, from));

  const first = await world.api.browsing.peek.query({ name: "orders", filter: "json == 2999" });

  expect(first).toEqual({ messages: [], examined: 1001, nextCursor: expect.any(String) });
  expect(await peekBodies(world, "orders", { filter: "json == 2999" })).toEqual(["2999"]);
  expect(await peekBodies(world, "orders", { limit: 700 })).toEqual(numbered(3000));
});

test("dead letters are grouped by reason and origin", async () => {
  await using world = await createWorld();
  await world.queue("a");
  await world.webhookTrigger({ queue: "b", conditions: ["false"], unmatched: "deadLetter" });
  await world.put("a", { body: "1", ttlSeconds: 1 }, { body: "2", ttlSeconds: 1 });
  await world.put("b", "3");
  await world.advance(2);

  expect((await world.rest("GET", "/v1/dead-letters")).body).toMatchObject({
    depth: 3,
    complete: true,
    groups: [
      { queue: DEAD, reason: "expired", origin: "a", count: 2 },
      { queue: DEAD, reason: "unmatched", origin: "b", count: 1 },
    ],
  });
  expect(await peekBodies(world, DEAD, { reason: "expired", origin: "a" })).toEqual(["1", "2"]);
});

test("a token sees nothing of queues that it may not peek, nor another tenant", async () => {
  await using world = await createWorld();
  await world.queue("secret");
  await world.queue("mine", { type: "alias", target: "secret" });
  const [id] = await world.put("secret", { body: "x", label: "l" }, { body: "y", ttlSeconds: 1 });
  await world.advance(2);
  const narrow = await world.withToken([{ queues: "mine", permissions: ["peek"] }]);

  expect((await narrow.rest("GET", "/v1/queues/mine/messages")).status).toBe(403);
  for (const client of [narrow, await world.addTenant("other")]) {
    expect((await client.rest("GET", `/v1/messages/${id}`)).status).toBe(404);
    expect((await client.rest("GET", "/v1/messages?label=l")).body.messages).toEqual([]);
    expect((await client.rest("GET", "/v1/messages")).body.messages).toEqual([]);
    expect((await client.rest("GET", "/v1/dead-letters")).body.groups).toEqual([]);
  }
});

test("a bad cursor, time or filter is refused by name", async () => {
  await using world = await createWorld();
  await world.queue("orders");

  for (const [field, value] of Object.entries({ cursor: "place1.x", from: "yesterday", filter: "json.a =" })) {
    const answer = await world.rest("GET", `/v1/queues/orders/messages?${new URLSearchParams({ [field]: value })}`);
    expect(answer).toMatchObject({ status: 400, body: { field } });
  }
});

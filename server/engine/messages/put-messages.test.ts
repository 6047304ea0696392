import { randomBytes } from "node:crypto";
import { expect, test } from "vitest";
import { createWorld } from "../../../test/world.ts";

test("any bytes, up to 4 MiB, come back as they were put", async () => {
  await using world = await createWorld();
  await world.queue("files");
  const largest = randomBytes(4 * 2 ** 20);
  const marked = Buffer.from("\uFEFFé\r\n\0");

  for (const body of [largest, marked, Buffer.alloc(0)])
    await world.rest("POST", "/v1/queues/files/messages", body, { "content-type": "image/x-raw" });
  const [first, second, third] = await world.drain("files");

  expect(Buffer.from(first.bodyBase64, "base64").equals(largest)).toBe(true);
  expect(first.contentType).toBe("image/x-raw");
  expect(Buffer.from(second.body)).toEqual(marked);
  expect(third.body).toBe("");
});

test("a message carries what its sender set, and what Signalbox did", async () => {
  await using world = await createWorld();
  await world.queue("a/b%c");
  const query =
    "label=Caf%C3%A9&priority=7&group=g&correlationId=c&appSpecific=4294967295&replyTo=replies&trace=false&ttlSeconds=60";

  const { body } = await world.rest("POST", `/v1/queues/a%2Fb%25c/messages?${query}`, "x", {
    "Signalbox-Header-Shop": "north",
  });

  const now = new Date(world.clock.now()).toISOString();
  expect(await world.receive("a/b%c")).toMatchObject([
    {
      ...{
        id: body.id,
        label: "Café",
        priority: 7,
        group: "g",
        correlationId: "c",
        appSpecific: 4294967295,
        replyTo: "replies",
      },
      ...{
        headers: { shop: "north" },
        trace: false,
        class: "normal",
        source: "main",
        sentAt: now,
        arrivedAt: now,
        backoutCount: 0,
        hops: 0,
      },
    },
  ]);
});

test.each([
  `label=${"x".repeat(250)}`,
  "priority=10",
  "priority=high",
  "appSpecific=4294967296",
  "label=%00",
  "lable=x",
])("%s is refused by name", async (query) => {
  await using world = await createWorld();
  await world.queue("q");

  const answer = await world.rest("POST", `/v1/queues/q/messages?${query}`, "x");

  expect(answer).toMatchObject({ status: 400, body: { detail: expect.stringContaining(query.split("=")[0]) } });
  expect(await world.depth("q")).toBe(0);
});

test("order is priority and then arrival, or arrival alone on a fifo queue", async () => {
  await using world = await createWorld();
  await world.queue("ranked", { defaultPriority: 5 });
  await world.queue("fifo", { order: "fifo" });
  const messages = [{ body: "a", priority: 0 }, { body: "b" }, { body: "c", priority: 9 }, { body: "d", priority: 5 }];

  await world.put("ranked", ...messages);
  await world.put("fifo", ...messages);

  expect((await world.drain("ranked")).map(({ body }) => body)).toEqual(["c", "b", "d", "a"]);
  expect((await world.drain("fifo")).map(({ body }) => body)).toEqual(["a", "b", "c", "d"]);
});

test("fifty puts at once with one idempotency key, through two processes, make one message", async () => {
  await using world = await createWorld();
  const other = await world.addProcess();
  await world.queue("orders");

  const answers = await Promise.all(
    Array.from({ length: 50 }, (_, n) =>
      (n % 2 ? world : other).rest("POST", "/v1/queues/orders/messages", "x", { "idempotency-key": "k" }),
    ),
  );

  expect(new Set(answers.map(({ status, body }) => `${status} ${body.id}`)).size).toBe(1);
  expect(await world.drain("orders")).toMatchObject([{ id: answers[0].body.id }]);
});

test("an idempotency key belongs to one queue and one body, for 24 hours", async () => {
  await using world = await createWorld();
  await world.queue("a");
  await world.queue("b");
  const put = (queue, body) => world.rest("POST", `/v1/queues/${queue}/messages`, body, { "idempotency-key": "k" });
  const first = await put("a", "x");

  expect(await put("a", "y")).toMatchObject({ status: 409, body: { code: "idempotency_conflict" } });
  expect((await put("b", "x")).body.id).not.toBe(first.body.id);
  await world.advance(24 * 3600 - 1);
  expect((await put("a", "x")).body.id).toBe(first.body.id);
  await world.advance(1);
  expect((await put("a", "y")).status).toBe(201);
});

test("a repeat is answered even when, as a new message, it would be refused", async () => {
  await using world = await createWorld();
  await world.queue("small", { maxDepth: 1 });
  const put = () => world.rest("POST", "/v1/queues/small/messages", "x", { "idempotency-key": "k" });

  const first = await put();

  expect(await put()).toMatchObject({ status: 201, body: first.body });
});

test("a full queue refuses a whole batch and says so, without failing its neighbours in the commit", async () => {
  await using world = await createWorld();
  await world.queue("small", { maxDepth: 2 });
  await world.queue("large");
  const batch = (queue, count) =>
    world.rest("POST", `/v1/queues/${queue}/messages/batch`, { messages: Array(count).fill({ body: "x" }) });

  const [refused, accepted] = await Promise.all([batch("small", 3), batch("large", 3)]);

  expect(refused).toMatchObject({
    status: 429,
    body: { code: "queue_full", detail: expect.stringContaining("at most 2") },
  });
  expect(accepted.status).toBe(201);
  expect([await world.depth("small"), await world.depth("large")]).toEqual([0, 3]);
  expect((await batch("small", 2)).status).toBe(201);
});

test("an alias leads to its queue, and puts and receives can be inhibited on either", async () => {
  await using world = await createWorld();
  await world.queue("real");
  await world.queue("front", { type: "alias", target: "real", defaultPriority: 8 });
  await world.put("front", "x");

  await world.api.queues.patch.mutate({ name: "front", putEnabled: false, receiveEnabled: false });
  await expect(world.put("front", "y")).rejects.toThrow('Puts to "front" are inhibited');
  await expect(world.receive("front")).rejects.toThrow('Receives from "front" are inhibited');
  await world.api.queues.patch.mutate({ name: "front", putEnabled: true, receiveEnabled: true });
  await world.api.queues.patch.mutate({ name: "real", putEnabled: false });
  await expect(world.put("front", "y")).rejects.toThrow('Puts to "real" are inhibited');

  expect(await world.drain("front")).toMatchObject([{ body: "x", queue: "real", priority: 8 }]);
});

test("a delayed message waits, and an expired one is dead-lettered with its reason and origin", async () => {
  await using world = await createWorld();
  await world.queue("q");
  await world.queue("SYSTEM.DEAD.LETTER", { maxDepth: 0, putEnabled: false });
  await world.put("q", { body: "late", delaySeconds: 100 }, { body: "short", ttlSeconds: 50 });

  await world.advance(99);
  expect(await world.receive("q")).toEqual([]);
  await world.advance(1);
  expect(await world.drain("q")).toMatchObject([{ body: "late" }]);
  await world.advance(86_400);
  expect(await world.drain("SYSTEM.DEAD.LETTER")).toMatchObject([
    { body: "short", deadLetter: { reason: "expired", queue: "q" } },
  ]);
});

test("more messages than one batch expire together", async () => {
  await using world = await createWorld();
  await world.queue("q");
  for (let batch = 0; batch < 3; batch++) await world.put("q", ...Array(900).fill({ body: "x", ttlSeconds: 5 }));

  await world.advance(5);

  expect([await world.depth("q"), await world.depth("SYSTEM.DEAD.LETTER")]).toEqual([0, 2700]);
});

test("a change of settings in one process applies to the next put in another", async () => {
  await using world = await createWorld();
  const other = await world.addProcess();
  await world.servers[1].services.notices.stop();
  await world.queue("q");

  for (let round = 0; round < 5; round++) {
    await other.put("q", "x");
    await world.api.queues.patch.mutate({ name: "q", putEnabled: false });
    await expect(other.put("q", "x")).rejects.toThrow("inhibited");
    await world.api.queues.patch.mutate({ name: "q", putEnabled: true });
  }

  expect(await world.depth("q")).toBe(5);
});

import { expect, test } from "vitest";
import { batchesAt, batchTrigger, itemsOf } from "../../../test/batches.ts";
import type { Received } from "../../../test/receiver.ts";
import { publish, subscribe } from "../../../test/topics.ts";
import { numbered, signedWith } from "../../../test/webhook-checks.ts";
import { createWorld } from "../../../test/world.ts";

const queue = "rows";

test("a batch is signed whole, and each item has its own id, properties and untouched body", async () => {
  await using world = await createWorld();
  const secret = await batchTrigger(world, { queue }, { max: 4 });
  const [json, forgery] = ['{"n": 18446744073709551617}', '1},{"id":"forged"'];

  const ids = await world.put(
    queue,
    { body: json, contentType: "application/json", label: "sale", group: "g", headers: { shop: "7" } },
    'say "☃"',
    { body: forgery, contentType: "application/json" },
    { bodyBase64: "/wA=", contentType: "image/png" },
  );

  const call = await world.receiver.received(1);
  expect(signedWith(secret, call)).toBe(true);
  expect(call.headers).toMatchObject({ "content-type": "application/json", "signalbox-batch-size": "4" });
  expect(call.text).toContain(`"body":${json}`);
  expect(itemsOf(call)).toMatchObject([
    { id: expect.stringContaining(`${ids[0]}_`), messageId: ids[0], label: "sale", group: "g", headers: { shop: "7" } },
    { messageId: ids[1], queue, label: null, body: 'say "☃"' },
    { messageId: ids[2], bodyBase64: Buffer.from(forgery).toString("base64") },
    { messageId: ids[3], contentType: "image/png", bodyBase64: "/wA=" },
  ]);
});

test("of the bodies that a rule has read as JSON, only those in plain UTF-8 are spliced in", async () => {
  await using world = await createWorld();
  await batchTrigger(world, { queue }, { max: 3 });
  const action = { type: "webhook", endpoint: queue, batch: { max: 3 } } as const;
  await world.api.rules.put.mutate({ name: queue, conditions: ["json.n == 1"], action });
  const bodies = [Buffer.from('{"n":1}'), Buffer.from('\ufeff{"n":1}'), Buffer.from('{"n":1,"s":"é"}', "latin1")];

  await world.put(
    queue,
    ...bodies.map((it) => ({ bodyBase64: it.toString("base64"), contentType: "application/json" })),
  );

  expect(itemsOf(await world.receiver.received(1))).toMatchObject([
    { body: { n: 1 } },
    ...bodies.slice(1).map((it) => ({ bodyBase64: it.toString("base64") })),
  ]);
});

test("a lone message waits in the database, also across a restart, and no longer than waitSeconds", async () => {
  await using world = await createWorld();
  await batchTrigger(world, { queue }, { waitSeconds: 10 });
  const [id = ""] = await world.put(queue, "first");

  await world.advance(5);
  await world.put(queue, "second");
  await world.advance(4);
  expect(batchesAt(world)).toEqual([]);
  expect((await world.api.tracing.timeline.query({ id })).causes).toMatchObject([{ kind: "awaitingBatch" }]);
  await world.advance(1);
  expect(batchesAt(world)).toEqual([["first", "second"]]);

  await world.put(queue, "third");
  await world.advance(5);
  await world.restart();
  await world.advance(5);
  expect(batchesAt(world).slice(1)).toEqual([["third"]]);
});

test("a batch goes as soon as it is full, and before one of its messages would expire", async () => {
  await using world = await createWorld();
  await batchTrigger(world, { queue }, { max: 3, waitSeconds: 300 });

  for (const body of ["a", "b", "c"]) {
    await world.put(queue, body);
    await world.runUntilIdle();
  }
  expect(batchesAt(world).map((batch) => batch.toSorted())).toEqual([["a", "b", "c"]]);

  await world.put(queue, "d", { body: "brief", ttlSeconds: 5 });
  await world.advance(4.5);
  expect(batchesAt(world).slice(1)).toEqual([["d", "brief"]]);
});

test("no body is over maxBytes, unless it is one message that is larger", async () => {
  await using world = await createWorld();
  await batchTrigger(world, { queue }, { maxBytes: 2000 });
  const bodies = [...numbered(12, "é".repeat(200)), "x".repeat(3000)];

  await world.put(queue, ...bodies);
  await world.advance(1);

  const over = world.receiver.requests.filter(({ body }) => body.length > 2000);
  expect(over.map((call) => itemsOf(call).length)).toEqual([1]);
  expect(batchesAt(world).flat().sort()).toEqual(bodies.toSorted());
  expect(world.receiver.requests.length).toBeLessThan(8);
});

test("a backlog goes in full batches, also ones that are larger than a lane's calls", async () => {
  await using world = await createWorld();
  await batchTrigger(world, { queue, endpoint: { paused: true } }, { max: 1200, waitSeconds: 60 });
  for (const prefix of "abc") await world.put(queue, ...numbered(800, prefix));
  await world.runUntilIdle();

  await world.api.endpoints.patch.mutate({ name: queue, paused: false });
  await world.runUntilIdle();

  expect(batchesAt(world).map(({ length }) => length)).toEqual([1200, 1200]);
});

test("a group's next message goes only after the one before it has succeeded", async () => {
  await using world = await createWorld();
  await batchTrigger(world, { queue, endpoint: { retry: { delaysSeconds: [5] } } }, { max: 2 });
  world.receiver.answer(503);

  await world.put(queue, ...["a1", "a2", "b1", "b2"].map((body) => ({ body, group: body[0] })));
  await world.advance(1);
  expect(batchesAt(world)).toEqual([["a1", "b1"]]);
  await world.advance(5);

  const [first, retry] = world.receiver.requests as [Received, Received];
  expect(itemsOf(retry)).toEqual(itemsOf(first));
  expect(batchesAt(world).slice(2).flat().sort()).toEqual(["a2", "b2"]);
});

test("a message that waits for its batch can be purged or sent now, and follows a change of its rule", async () => {
  await using world = await createWorld();
  await batchTrigger(world, { queue }, { waitSeconds: 300 });
  const waiting = async (body: string): Promise<string> => {
    const [id = ""] = await world.put(queue, body);
    await world.runUntilIdle();
    return id;
  };

  await waiting("purged");
  await world.api.recovery.purge.mutate({ name: queue });
  await world.api.recovery.retry.mutate({ id: await waiting("urgent") });
  await world.runUntilIdle();
  expect(batchesAt(world)).toEqual([["urgent"]]);

  await waiting("single");
  await world.api.rules.put.mutate({ name: queue, action: { type: "webhook", endpoint: queue } });
  expect((await world.receiver.received(2)).text).toBe("single");
});

test("a subscription batches, within its backlog, and tells a customer none of the tenant's names", async () => {
  await using world = await createWorld();
  await world.api.topics.put.mutate({ name: "events" });
  await world.api.customers.put.mutate({ name: "globex" });
  await subscribe(world, "hook", { customer: "globex", maxDepth: 3 }, { batch: { waitSeconds: 60 } });

  for (const body of ["1", "2", "3", "4"]) {
    await publish(world, { body, customer: "globex" });
    await world.runUntilIdle();
  }
  await world.advance(60);
  await world.api.subscriptions.test.mutate({ name: "hook" });

  expect(batchesAt(world).map((batch) => batch.toSorted())).toEqual([[1, 2, 3], [4], [expect.anything()]]);
  expect(world.receiver.bodies.join()).not.toMatch(/"queue"|globex/);
});

test("CloudEvents go in their own batch format, and settings that cannot work together are refused", async () => {
  await using world = await createWorld();
  await batchTrigger(world, { queue }, { max: 2 }, { cloudEvent: "structured" });

  await world.put(queue, "a", "b");

  const call = await world.receiver.received(1);
  expect(call.headers["content-type"]).toContain("application/cloudevents-batch+json");
  const event = { specversion: "1.0", signalboxitemid: expect.stringMatching(/^msg_/) };
  expect(JSON.parse(call.text)).toMatchObject(["a", "b"].map((data) => ({ ...event, data })));
  await expect(batchTrigger(world, { queue }, {}, { reply: true })).rejects.toThrow("cannot be used with batch");
  await expect(batchTrigger(world, { queue }, {}, { cloudEvent: "binary" })).rejects.toThrow('must be "structured"');
});

test("erasing a message removes from a test inbox the batches that held it", async () => {
  await using world = await createWorld();
  await batchTrigger(world, { queue, endpoint: await world.api.inbox.url.query({}) }, { max: 2 });
  const [, id = ""] = await world.put(queue, "a", "b", "c", { body: "d", group: "person" }, "e", "f");
  await world.runUntilIdle();

  await world.api.recovery.erase.mutate({ id });
  await world.api.recovery.erase.mutate({ group: "person" });
  await world.runUntilIdle();

  const { rows } = await world.services.pool.query("select convert_from(body, 'utf8') as text from inbox_request");
  expect(rows.map(itemsOf)).toMatchObject([[{ body: "e" }, { body: "f" }]]);
});

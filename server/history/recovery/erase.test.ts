import { expect, test } from "vitest";
import { DEAD, numbered, peekAll, peekBodies, storedText } from "../../../test/recovery.ts";
import { createWorld } from "../../../test/world.ts";
import { digestOf } from "../../platform/secrets.ts";

test("erasing leaves nothing of a message in any copy, child, answer or key, and nothing is delivered afterwards", async () => {
  await using world = await createWorld();
  await Promise.all([world.queue("audit"), world.queue("built")]);
  await world.api.rules.put.mutate({ name: "copy", action: { type: "forward", queues: ["audit"] } });
  await world.api.rules.put.mutate({
    name: "build",
    action: { type: "forward", queues: ["built"], body: `{"who": \${json.name}}` },
  });
  await world.webhookTrigger({ queue: "orders", rules: ["copy", "build", "orders"] });
  await world.api.rules.put.mutate({
    name: "orders",
    action: { type: "webhook", endpoint: "orders", path: `/\${json.name}` },
  });
  world.receiver.answer({ status: 500, body: "unknown: private", headers: { "x-who": "private" } });
  const body = '{"name":"private"}';
  const own = { label: "private", group: "private", correlationId: "private", headers: { h: "private" } };
  const [id = ""] = await world.put("orders", { body, ...own, idempotencyKey: "k" });
  await world.advance(4);

  const counted = await world.api.recovery.erase.mutate({ id, dryRun: true });
  expect(await storedText(world)).toContain("private");
  const erased = await world.rest("POST", "/v1/messages/erase", { id });
  const attempts = world.receiver.requests.length;
  await world.advance(86_400);

  expect([counted, erased.body]).toMatchObject([{ count: 2 }, { count: 2 }]);
  expect(await storedText(world)).not.toContain("private");
  expect(await storedText(world)).not.toContain(digestOf(body));
  expect(world.receiver.requests).toHaveLength(attempts);
  expect(await Promise.all(["orders", "audit", "built", DEAD].map((name) => world.depth(name)))).toEqual([0, 0, 0, 0]);
  expect(await world.api.browsing.get.query({ id })).toMatchObject({
    state: "erased",
    body: "",
    erasedAt: expect.any(String),
  });
  expect(await world.services.prisma.tenant.findFirst()).toMatchObject({ freedBytes: 36n });
  expect(await world.services.prisma.auditEntry.findMany({ where: { action: "message.erased" } })).toMatchObject([
    { subject: id },
  ]);
});

test("an attempt that is under way during an erasure leaves no answer behind", async () => {
  await using world = await createWorld();
  await world.webhookTrigger({ queue: "orders" });
  world.receiver.answer("hold");
  const [id] = await world.put("orders", "private");
  const { response } = await world.receiver.received(1);

  await world.api.recovery.erase.mutate({ id });
  response.writeHead(500).end("unknown: private");
  await world.advance(3600);

  expect(world.receiver.requests).toHaveLength(1);
  expect(await storedText(world)).not.toContain("private");
});

test.each(["group", "correlationId"])(
  "erasing by %s takes waiting, retained and dead messages, and no replay brings them back",
  async (key) => {
    await using world = await createWorld();
    await world.queue("orders");
    await world.put("orders", { body: "private", [key]: "private" }, "kept");
    await world.drain("orders");
    await world.put("orders", { body: "private", [key]: "private", ttlSeconds: 1 });
    await world.put("orders", ...numbered(600).map((body) => ({ body, [key]: "private" })));
    await world.advance(2);

    const { count } = await world.api.recovery.erase.mutate({ [key]: "private" });
    await world.api.recovery.replay.mutate({ name: "orders", from: "2000-01-01T00:00:00Z" });

    expect(count).toBe(602);
    expect(await storedText(world)).not.toContain("private");
    expect(await peekBodies(world, "orders")).toEqual(["kept"]);
    expect(await peekAll(world, DEAD)).toEqual([]);
  },
);

test("erasing needs one key, and manage across the tenant", async () => {
  await using world = await createWorld();
  await world.queue("orders");
  const [id] = await world.put("orders", "one");
  const narrow = await world.withToken([{ queues: "orders", permissions: ["manage"] }]);
  const other = await world.addTenant("other");

  expect((await world.rest("POST", "/v1/messages/erase", {})).status).toBe(400);
  expect((await narrow.rest("POST", "/v1/messages/erase", { id })).status).toBe(403);
  expect((await other.rest("POST", "/v1/messages/erase", { id })).status).toBe(404);
  expect(await peekBodies(world, "orders")).toEqual(["one"]);
});

test("erasing reaches a message that was made through others that retention has deleted", async () => {
  await using world = await createWorld();
  await Promise.all([world.queue("first"), world.queue("last")]);
  const chain = ["first", "second", "third", "last"];
  for (const [index, name] of chain.slice(0, -1).entries()) {
    const next = chain[index + 1] ?? "";
    if (next !== "last") await world.queue(next, { retentionSeconds: 60 });
    await world.api.rules.put.mutate({
      name,
      action: { type: "forward", queues: [next], contentType: "text/plain", body: `\${text}!` },
    });
    await world.api.triggers.put.mutate({ name, queue: name, rules: [name] });
  }
  const [id = ""] = await world.put("first", "private", "another");
  await world.runUntilIdle();
  await world.advance(3600);
  expect(await world.services.prisma.message.count()).toBe(4);

  expect(await world.api.recovery.erase.mutate({ id })).toMatchObject({ count: 2 });

  expect(await peekBodies(world, "last")).toEqual(["another!!!"]);
});

import { expect, test } from "vitest";
import { createWorld } from "../../../test/world.ts";
import { FULL_ACCESS } from "../../identity/tenants/grants.ts";

const bodies = (messages) => messages.map(({ body }) => body);
const settle = (world, verb, messages, extra = {}) =>
  world.rest("POST", `/v1/queues/q/${verb}`, { receipts: messages.map(({ receipt }) => receipt), ...extra });

test("a lease hides a message until it is released or runs out, and each raises the backout count", async () => {
  await using world = await createWorld();
  await world.queue("q");
  await world.put("q", "a", "b");

  const first = await world.receive("q", { max: 1, leaseSeconds: 30 });
  await settle(world, "release", first);
  const second = await world.receive("q", { max: 1, leaseSeconds: 30 });
  await world.advance(20);
  await settle(world, "extend", second, { leaseSeconds: 30 });
  await world.advance(29);
  expect(bodies(await world.drain("q"))).toEqual(["b"]);
  await world.advance(1);

  expect([...first, ...second, ...(await world.receive("q"))]).toMatchObject(
    [0, 1, 2].map((backoutCount) => ({ body: "a", backoutCount })),
  );
});

test("a stale receipt is refused, and the good ones beside it are applied", async () => {
  await using world = await createWorld();
  await world.queue("q");
  await world.put("q", "a", "b");
  const [stale] = await world.receive("q", { max: 1, leaseSeconds: 1 });
  await world.advance(1);
  const [, good] = await world.receive("q");

  for (const verb of ["release", "extend"]) expect((await settle(world, verb, [stale])).status).toBe(409);
  const answer = await settle(world, "ack", [stale, good, { receipt: "nonsense" }]);

  expect(answer).toMatchObject({ status: 409, body: { code: "stale_receipt", stale: [stale.receipt, "nonsense"] } });
  expect(await world.depth("q")).toBe(1);
});

test("at the backout threshold a message moves to its backout queue, by default the dead-letter queue", async () => {
  await using world = await createWorld();
  await world.queue("bad");
  await world.queue("q");
  await world.put("q", "ten");
  for (let tries = 0; tries < 10; tries++) await settle(world, "release", await world.receive("q"));
  await world.queue("q", { backoutThreshold: 2, backoutQueue: "bad" });
  await world.put("q", "two");
  for (let tries = 0; tries < 2; tries++) await settle(world, "release", await world.receive("q"));

  expect(await world.drain("SYSTEM.DEAD.LETTER")).toMatchObject([
    { body: "ten", backoutCount: 10, deadLetter: { reason: "backout", queue: "q" } },
  ]);
  expect(await world.drain("bad")).toMatchObject([{ body: "two", backoutCount: 2 }]);
});

test("what fails in the dead-letter queue is parked there", async () => {
  await using world = await createWorld();
  const name = "SYSTEM.DEAD.LETTER";
  await world.queue(name, { backoutThreshold: 1 });
  await world.put(name, "x");

  await world.receive(name, { leaseSeconds: 1 });
  await world.advance(1);

  expect(await world.receive(name)).toEqual([]);
  expect(await world.api.queues.get.query({ name })).toMatchObject({ depth: 1, stuck: 1 });
});

test("a group has one message out at a time, in order of arrival whatever the priority", async () => {
  await using world = await createWorld();
  await world.queue("q");
  await world.put(
    "q",
    { body: "a1", group: "a", priority: 0 },
    { body: "a2", group: "a", priority: 9 },
    { body: "b1", group: "b" },
  );

  const out = await world.receive("q");
  expect(bodies(out)).toEqual(["b1", "a1"]);
  expect(await world.receive("q")).toEqual([]);
  await settle(world, "release", [out[1]], { delaySeconds: 5 });
  expect(await world.receive("q")).toEqual([]);
  await world.advance(5);

  expect(bodies(await world.drain("q"))).toEqual(["a1", "a2"]);
});

test("a waiting receive is answered by a put through another process, or empty when its time is up", async () => {
  await using world = await createWorld();
  const other = await world.addProcess();
  await world.queue("q");
  const waiting = async () => {
    const declared = Promise.withResolvers();
    world.services.committer.observe(({ waiters }) => Object.keys(waiters).length > 0 && declared.resolve());
    const answer = world.receive("q", { waitSeconds: 20 });
    await declared.promise;
    return { answer };
  };

  const first = await waiting();
  await other.put("q", "x");
  expect(bodies(await first.answer)).toEqual(["x"]);
  const second = await waiting();
  await world.advance(20);

  expect(await second.answer).toEqual([]);
});

/** Starts receives of one message each, and gives their answers once all are waiting. */
async function startWaiting(world, clients) {
  const answers = [];
  for (const client of clients) {
    const looked = new Promise((resolve) => world.services.committer.observe(resolve));
    answers.push(client.rest("POST", "/v1/queues/q/receive", { max: 1, waitSeconds: 60 }));
    await looked;
  }
  return answers;
}

test("waiting receives are woken as messages come, the longest waiting first", async () => {
  await using world = await createWorld();
  const other = await world.addProcess();
  await world.queue("q");
  await world.runUntilIdle();
  const [first, ...rest] = await startWaiting(world, Array(20).fill(world));

  await world.put("q", "one");
  expect(bodies((await first).body.messages)).toEqual(["one"]);
  await other.put("q", ...Array(19).fill("many"));

  expect((await Promise.all(rest)).flatMap(({ body }) => bodies(body.messages))).toEqual(Array(19).fill("many"));
});

test("a receive that is woken and then refused leaves the message to the next", async () => {
  await using world = await createWorld();
  await world.queue("q");
  const revoked = await world.withToken(FULL_ACCESS);
  const { id } = (await revoked.api.accounts.whoami.query({})).actor;
  await world.runUntilIdle();
  const [refused, next] = await startWaiting(world, [revoked, world]);

  // As if the notice of the change had been lost.
  const { prisma } = world.services;
  await prisma.token.delete({ where: { id } });
  await prisma.tenant.update({ where: { id: world.scope.tenantId }, data: { settingsVersion: { increment: 1 } } });
  await world.put("q", "x");

  expect([(await refused).status, bodies((await next).body.messages)]).toEqual([401, ["x"]]);
});

test("many readers at once never get the same message", async () => {
  await using world = await createWorld();
  const other = await world.addProcess();
  await world.queue("q");
  const ids = await world.put("q", ...Array.from({ length: 500 }, (_, n) => ({ body: "x", priority: n % 10 })));
  const read = async (client) => {
    const messages = await client.receive("q", { max: 7 });
    return messages.length === 0 ? [] : [...messages, ...(await read(client))];
  };

  const received = await Promise.all(Array.from({ length: 16 }, (_, n) => read(n % 2 ? world : other)));

  expect(
    received
      .flat()
      .map(({ id }) => id)
      .sort(),
  ).toEqual(ids.toSorted());
});

test("a journalled queue copies what is consumed, by a reader or a trigger", async () => {
  await using world = await createWorld();
  await world.queue("q", { journal: true });
  await world.webhookTrigger({ queue: "q", conditions: ['text == "by trigger"'] });
  await world.put("q", "by trigger", "by reader", "waits");
  await world.runUntilIdle();

  await world.ack("q", ...(await world.receive("q", { max: 1 })));

  expect(bodies(await world.drain("SYSTEM.JOURNAL"))).toEqual(["by trigger", "by reader"]);
});

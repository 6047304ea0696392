import { Webhook } from "standardwebhooks";
import { expect, test } from "vitest";
import { callsTo, publish, subscribe } from "../../../test/topics.ts";
import { createWorld, type World } from "../../../test/world.ts";

const since = "2000-01-01T00:00:00Z";
const NO_RETRIES = { retry: { delaysSeconds: [] } };

async function worldWithTopic(): Promise<World> {
  const world = await createWorld();
  await world.api.topics.put.mutate({ name: "events", labels: [{ name: "invoice.paid", example: '{"total":1}' }] });
  return world;
}

/** Follows the cursor, and gives what each request has sent. */
async function sendAll(world: World, operation: "recover" | "sendMissed", name: string, from = since) {
  const counts: number[] = [];
  for (let cursor: string | null | undefined; cursor !== null; ) {
    const answer = await world.api.subscriptions[operation].mutate({ name, since: from, cursor });
    counts.push(answer.sent);
    cursor = answer.nextCursor;
  }
  await world.runUntilIdle();
  return counts;
}

test("deliveries say what became of each message, and each can be sent again, once at a time", async () => {
  await using world = await worldWithTopic();
  const { subscriptions } = world.api;
  const name = "crm";
  await subscribe(world, name, {}, { retry: { delaysSeconds: [60] } });
  await subscribe(world, "other");
  world.receiver.respond = ({ path, text }) => (path === "/other" || text === "ok" ? 200 : { status: 400, body: "no" });
  const [ok = "", dead = ""] = await publish(world, { body: "ok", label: "a" }, "dead");
  await world.advance(100);
  const [head = "", behind = ""] = await publish(world, { body: "head", group: "g" }, { body: "behind", group: "g" });
  await world.runUntilIdle();

  expect((await subscriptions.deliveries.query({ name })).deliveries).toMatchObject([
    { id: behind, status: "waiting", waitsFor: "earlier", attempts: 0 },
    { id: head, status: "retrying", attempts: 1, lastStatus: 400, nextTryAt: expect.any(String) },
    { id: dead, status: "failed", reason: "retriesExhausted", attempts: 2, nextTryAt: null },
    { id: ok, status: "delivered", label: "a", lastStatus: 200 },
  ]);
  const first = await subscriptions.deliveries.query({ name, limit: 3 });
  const second = await subscriptions.deliveries.query({ name, limit: 3, cursor: first.nextCursor });
  expect(second).toMatchObject({ deliveries: [{ id: ok }], nextCursor: null });
  expect((await subscriptions.deliveries.query({ name, status: "failed" })).deliveries).toMatchObject([{ id: dead }]);
  expect((await subscriptions.deliveries.query({ name, label: "a" })).deliveries).toMatchObject([{ id: ok }]);
  expect(await subscriptions.delivery.query({ name, id: dead })).toMatchObject({
    body: "dead",
    webhookId: world.receiver.requests.find((it) => it.path === "/crm" && it.text === "dead")?.headers["webhook-id"],
    attemptLog: [2, 1].map((number) => ({ number, status: 400, response: "no" })),
  });

  const again = async (id: string) => (await subscriptions.sendAgain.mutate({ name, id })).outcome;
  world.receiver.respond = () => 200;
  expect([await again(behind), await again(head)]).toEqual(["waiting", "retried"]);
  await world.runUntilIdle();
  await subscriptions.patch.mutate({ name, webhook: { paused: true } });
  const elsewhere = (await world.addProcess()).api.subscriptions;
  for (const id of [ok, dead]) {
    const presses = [subscriptions, elsewhere, subscriptions, elsewhere].map((it) => it.sendAgain.mutate({ name, id }));
    const outcomes = (await Promise.all(presses)).map(({ outcome }) => outcome);
    expect(outcomes.sort()).toEqual(["queued", "waiting", "waiting", "waiting"]);
  }
  await subscriptions.patch.mutate({ name, webhook: { paused: false } });
  await world.advance(2);
  expect(callsTo(world, name).slice(4).sort()).toEqual(["behind", "dead", "head", "ok"]);
  expect(callsTo(world, "other")).toHaveLength(4);
  expect(await world.depth("SYSTEM.DEAD.LETTER")).toBe(0);

  await world.api.recovery.erase.mutate({ id: ok });
  await expect(again(ok)).rejects.toThrow("erased");
});

test("recovering sends the failures since a time in their order, also those whose dead letters were purged", async () => {
  await using world = await worldWithTopic();
  await subscribe(world, "crm", {}, NO_RETRIES);
  world.receiver.respond = ({ text }) => (text === "fine" ? 200 : 400);
  await publish(world, "too old");
  await world.advance(60);
  const from = new Date(world.clock.now()).toISOString();
  const ids = await publish(world, ...["1", "fine", "2", "3"].map((body) => ({ body, group: "g" })));
  await world.runUntilIdle();
  const letters = await world.receive("SYSTEM.DEAD.LETTER", { max: 2 });
  expect(letters[1]?.id).toBe(ids[0]);
  await world.ack("SYSTEM.DEAD.LETTER", ...letters);

  world.receiver.respond = () => 200;
  expect(await sendAll(world, "recover", "crm", from)).toEqual([3]);
  expect(callsTo(world, "crm").slice(5)).toEqual(["1", "2", "3"]);
  expect(await sendAll(world, "recover", "crm", from)).toEqual([0]);
});

test("a customer's subscription is sent only what it missed, wants and may have", async () => {
  await using world = await worldWithTopic();
  const { subscriptions, customers, topics } = world.api;
  const message = (n: number, customer?: string, label = "a") => ({ body: `{"n":${n}}`, customer, label, group: "g" });
  const [early = ""] = await publish(world, message(1, "*"));
  await world.advance(1);
  for (const name of ["acme", "globex"]) await customers.put.mutate({ name });
  await topics.put.mutate({ name: "other" });
  const [elsewhere = ""] = (await topics.publish.mutate({ name: "other", messages: [message(2, "acme")] })).ids;
  const [theirs = "", nobodys = "", erased, unwanted = ""] = await publish(
    world,
    ...[message(3, "globex"), message(4), message(5, "acme"), message(6, "acme", "b")],
    ...[message(0, "acme"), message(7, "acme"), message(8, "*"), message(9, "acme")],
  );
  await world.runUntilIdle();
  await world.api.recovery.erase.mutate({ id: erased });
  await subscribe(world, "crm", { customer: "acme", labels: ["a"], conditions: ["json.n > 0"] });
  await publish(world, message(10, "acme"));
  await world.runUntilIdle();

  expect(await sendAll(world, "sendMissed", "crm")).toEqual([3]);
  expect(callsTo(world, "crm").map((body) => JSON.parse(body).n)).toEqual([10, 7, 8, 9]);
  expect(await sendAll(world, "sendMissed", "crm")).toEqual([0]);
  for (const id of [early, elsewhere, theirs, nobodys]) {
    await expect(subscriptions.sendAgain.mutate({ name: "crm", id })).rejects.toThrow("There is no delivery");
    await expect(subscriptions.delivery.query({ name: "crm", id })).rejects.toThrow("There is no delivery");
  }
  await expect(subscriptions.sendAgain.mutate({ name: "crm", id: unwanted })).rejects.toThrow("filters");
});

test("a long catch-up goes a part at a time, stops where the subscription is full, and doubles nothing", async () => {
  await using world = await worldWithTopic();
  const bodies = Array.from({ length: 1100 }, (_, index) => `${index}`);
  for (const part of [bodies.slice(0, 1000), bodies.slice(1000)]) await publish(world, ...part);
  await publish(world, ...["x", "y", "z"].map((body) => ({ body, label: "few", group: "g" })));
  await world.runUntilIdle();
  await world.queue("ledger");
  await world.api.subscriptions.put.mutate({ name: "ledger", topic: "events", queue: "ledger" });
  const counts = await Promise.all([1, 2].map(() => sendAll(world, "sendMissed", "ledger")));
  expect(counts.map(({ length }) => length)).toEqual([2, 2]);
  expect(counts.flat().reduce((sum, count) => sum + count)).toBe(1103);
  expect(await world.depth("ledger")).toBe(1103);

  const name = "small";
  await subscribe(world, name, { labels: ["few"], maxDepth: 1 }, { paused: true });
  await expect(sendAll(world, "sendMissed", name)).rejects.toThrow("Too many deliveries");
  await world.api.subscriptions.patch.mutate({ name, maxDepth: 10, webhook: { paused: false } });
  await sendAll(world, "sendMissed", name);
  expect(callsTo(world, name)).toEqual(["x", "y", "z"]);
});

test("a test event carries its label's example, signed with the new secret and the old", async () => {
  await using world = await worldWithTopic();
  const { subscriptions } = world.api;
  const name = "crm";
  const { secret: old = "" } = await subscribe(world, name);
  const { secret } = await subscriptions.rotateSecret.mutate({ name });
  expect(await subscriptions.revealSecret.mutate({ name })).toEqual({ secret });
  expect(await subscriptions.test.mutate({ name, label: "invoice.paid" })).toMatchObject({ delivered: true });
  const { text, headers } = await world.receiver.received(1);
  expect(headers).toMatchObject({ "signalbox-label": "invoice.paid", "content-type": "application/json" });
  for (const key of [old, secret])
    expect(new Webhook(key).verify(text, headers as Record<string, string>)).toEqual({ total: 1 });
  await expect(subscriptions.test.mutate({ name, label: "nope" })).rejects.toThrow("not among the listed");
  expect(await subscriptions.resetBreaker.mutate({ name })).toEqual({ wasOpen: false });
});

test("what the tenant's own trigger does with a dead letter is no part of the delivery", async () => {
  await using world = await worldWithTopic();
  const { subscriptions } = world.api;
  const name = "crm";
  await subscribe(world, name, {}, NO_RETRIES);
  await world.webhookTrigger({ name: "private", queue: "SYSTEM.DEAD.LETTER", processing: "peek" });
  world.receiver.respond = ({ path }) => (path === "/private" ? { status: 418, body: "private" } : 400);
  const [id = ""] = await publish(world, "fails");
  await world.runUntilIdle();
  expect(callsTo(world, "private")).toEqual(["fails"]);

  const delivery = await subscriptions.delivery.query({ name, id });
  expect(JSON.stringify(delivery)).not.toContain("private");
  expect(delivery).toMatchObject({ status: "failed", attempts: 1, lastStatus: 400, attemptLog: [{ number: 1 }] });
  expect((await subscriptions.get.query({ name })).health.deadLetters).toBe(1);
  expect(await subscriptions.sendAgain.mutate({ name, id })).toEqual({ outcome: "queued" });
});

test("a parked copy says what holds it now, and not why it began to wait", async () => {
  await using world = await worldWithTopic();
  await subscribe(world, "crm");
  world.receiver.respond = () => ({ status: 429, headers: { "retry-after": "600" } });
  await publish(world, "first");
  await world.runUntilIdle();
  const waitsFor = async () =>
    (await world.api.subscriptions.deliveries.query({ name: "crm" })).deliveries[0]?.waitsFor;
  expect(await waitsFor()).toBe("breaker");

  await subscribe(world, "crm", {}, { paused: true });
  await world.runUntilIdle();

  expect(await waitsFor()).toBe("paused");
});

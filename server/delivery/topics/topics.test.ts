import { Webhook } from "standardwebhooks";
import { expect, test } from "vitest";
import { callsTo, publish, subscribe } from "../../../test/topics.ts";
import { createWorld } from "../../../test/world.ts";
import { changeSettings } from "../../catalog/change-settings.ts";
import { enforceRetention } from "../../engine/retention/retention.ts";
import { defineSubscription, SubscriptionInput } from "./define-subscription.ts";

const DAY = 86_400;

async function worldWithTopic(env?: Record<string, string>) {
  const world = await createWorld({ env });
  await world.api.topics.put.mutate({ name: "events" });
  return world;
}

test("each subscription gets what it wants, and a customer's only what is for that customer", async () => {
  await using world = await worldWithTopic();
  await world.queue("ledger");
  for (const name of ["acme", "globex"]) await world.api.customers.put.mutate({ name });
  const ledger = { labels: ["invoice.*"], conditions: ["json.total > 0"], queue: "ledger" };
  await world.api.subscriptions.put.mutate({ name: "ledger", topic: "events", ...ledger });
  const { secret } = await subscribe(world, "acme", { customer: "acme", labels: ["invoice.paid"] });
  await subscribe(world, "globex", { customer: "globex" });
  await subscribe(world, "own");

  const body = (total: number) => JSON.stringify({ total });
  const response = await fetch(`${world.url}/v1/topics/events/messages?label=invoice.paid&customer=acme`, {
    method: "POST",
    headers: { authorization: `Bearer ${world.token}`, "content-type": "application/json" },
    body: body(1),
  });
  expect(response.status).toBe(201);
  await world.runUntilIdle();
  await publish(world, { body: body(0), label: "invoice.paid", customer: "*" });
  await world.runUntilIdle();
  await publish(world, { body: body(3), label: "invoice.sent" }, { body: body(4), label: "other", customer: "acme" });
  await world.runUntilIdle();

  expect(callsTo(world, "acme")).toEqual([body(1), body(0)]);
  expect(callsTo(world, "globex")).toEqual([body(0)]);
  expect(callsTo(world, "own").sort()).toEqual([0, 1, 3, 4].map(body));
  expect((await world.drain("ledger")).map((it) => it.body)).toEqual([body(1), body(3)]);
  expect(await world.depth("events")).toBe(0);

  const [toCustomer, toTenant] = ["/acme", "/own"].map((path) =>
    world.receiver.requests.find((it) => it.path === path),
  );
  expect(new Webhook(secret as string).verify(body(1), toCustomer?.headers as Record<string, string>)).toEqual({
    total: 1,
  });
  expect(JSON.stringify(toCustomer?.headers)).not.toContain("events");
  expect(toTenant?.headers).toMatchObject({ "signalbox-queue": "events", "signalbox-customer": "acme" });
});

test("a subscription that fails keeps its groups in order, and holds up no other", async () => {
  await using world = await worldWithTopic();
  await Promise.all([subscribe(world, "well"), subscribe(world, "ill")]);
  world.receiver.respond = ({ path }) => (path === "/ill" ? 400 : 200);
  await publish(world, ...["1", "2", "3"].map((body) => ({ body, group: "g" })));
  await world.runUntilIdle();
  expect(callsTo(world, "well")).toEqual(["1", "2", "3"]);
  expect(callsTo(world, "ill")).toEqual(["1"]);

  world.receiver.respond = () => 200;
  await world.api.subscriptions.patch.mutate({ name: "ill", webhook: { url: `${world.receiver.url}/mended` } });
  await world.runUntilIdle();
  expect(callsTo(world, "mended")).toEqual(["1", "2", "3"]);
});

test("a full subscription dead-letters its own copy, and a redrive reaches it alone", async () => {
  await using world = await worldWithTopic();
  await world.queue("small", { maxDepth: 1 });
  await world.api.subscriptions.put.mutate({ name: "small", topic: "events", queue: "small" });
  await subscribe(world, "paused", { maxDepth: 2 }, { paused: true });
  await subscribe(world, "well");
  const ids = await publish(world, "1", "2", "3");
  await world.runUntilIdle();
  expect(callsTo(world, "well")).toHaveLength(3);
  expect([await world.depth("events"), await world.depth("SYSTEM.DEAD.LETTER")]).toEqual([2, 3]);

  await world.api.queues.patch.mutate({ name: "small", maxDepth: 10 });
  await world.api.subscriptions.patch.mutate({ name: "paused", webhook: { paused: false } });
  await world.runUntilIdle();
  for (const id of ids.slice(1)) await world.rest("POST", `/v1/messages/${id}/redrive`, {});
  await world.runUntilIdle();
  expect(callsTo(world, "paused").sort()).toEqual(["1", "2", "3"]);
  expect((await world.drain("small")).map(({ body }) => body)).toEqual(["1", "2", "3"]);
  expect(callsTo(world, "well")).toHaveLength(3);
});

test("a message for many subscriptions reaches each once, across a restart", async () => {
  await using world = await worldWithTopic();
  const names = Array.from({ length: 650 }, (_, index) => `s${index}`);
  await changeSettings(world.services, world.scope, (draft) => {
    for (const name of names) {
      const webhook = { url: `${world.receiver.url}/${name}` };
      defineSubscription(draft, SubscriptionInput.parse({ name, topic: "events", webhook }));
    }
  });
  await publish(world, "wide");
  await world.receiver.received(1);
  await world.restart();
  await world.runUntilIdle();
  expect(world.receiver.requests.map(({ path }) => path.slice(1)).sort()).toEqual(names.sort());
});

test("a subscription that is made again for another customer gets nothing of the old one's", async () => {
  await using world = await worldWithTopic();
  for (const name of ["acme", "globex"]) await world.api.customers.put.mutate({ name });
  await subscribe(world, "crm", { customer: "acme" }, { paused: true });
  await publish(world, { body: "for acme", customer: "acme" });
  await world.runUntilIdle();
  await world.api.subscriptions.delete.mutate({ name: "crm" });
  await subscribe(world, "crm", { customer: "globex" });
  await publish(world, { body: "for globex", customer: "globex", idempotencyKey: "k" });
  await publish(world, { body: "for acme", customer: "acme", idempotencyKey: "k" });
  await world.runUntilIdle();
  expect(callsTo(world, "crm")).toEqual(["for globex"]);
  expect(await world.depth("events")).toBe(0);
});

test("five days of failures switch a subscription off with its backlog, and the tenant hears of it", async () => {
  await using world = await worldWithTopic();
  await world.queue("told");
  await world.api.subscriptions.put.mutate({ name: "told", topic: "SYSTEM.EVENTS", queue: "told" });
  await subscribe(world, "ill", {}, { retry: { delaysSeconds: [2 * DAY] } });
  await subscribe(world, "flaky", {}, { retry: { delaysSeconds: [] } });
  world.receiver.respond = ({ path, body }) => (path === "/flaky" && `${body}` === "3" ? 200 : 400);
  for (let day = 0; day <= 5; day++) {
    await publish(world, `${day}`);
    await world.advance(5);
    if (day < 5) await world.advance(DAY);
  }
  const [ill, flaky] = await Promise.all(["ill", "flaky"].map((name) => world.api.subscriptions.get.query({ name })));
  expect(ill).toMatchObject({ switchedOff: "failing", webhook: { paused: true } });
  expect(flaky?.webhook?.paused).toBe(false);
  expect(await world.depth("events")).toBeGreaterThan(0);
  const told = (await world.drain("told")).map(({ body }) => JSON.parse(body as string));
  expect(told).toContainEqual(
    expect.objectContaining({ type: "subscription.retriesExhausted", subscription: "flaky" }),
  );
  expect(told.filter(({ type }) => type === "subscription.switchedOff")).toMatchObject([
    { subscription: "ill", cause: "failing" },
  ]);
});

test("a customer's URL reaches no network that is open only to the tenant", async () => {
  await using world = await worldWithTopic({ SIGNALBOX_ALLOW_CUSTOMER_NETWORKS: "" });
  await world.api.customers.put.mutate({ name: "acme" });
  await Promise.all([subscribe(world, "own"), subscribe(world, "theirs", { customer: "acme" })]);
  await publish(world, "opens a connection");
  await world.runUntilIdle();
  await publish(world, { body: "x", customer: "acme" });
  await world.runUntilIdle();
  expect([callsTo(world, "own").length, callsTo(world, "theirs").length]).toEqual([2, 0]);
});

test("topics that subscribe to one another end their loop", async () => {
  await using world = await worldWithTopic();
  for (const name of ["a", "b"]) await world.api.subscriptions.put.mutate({ name, topic: "events", queue: "events" });
  await publish(world, "round");
  await world.runUntilIdle();
  expect(await world.depth("events")).toBe(0);
  expect(await world.depth("SYSTEM.DEAD.LETTER")).toBeLessThanOrEqual(2000);
});

test("a message outlives its retention while a copy waits", async () => {
  await using world = await createWorld();
  await world.api.topics.put.mutate({ name: "events", retentionSeconds: 60 });
  await subscribe(world, "paused", {}, { paused: true });
  await publish(world, "kept");
  const stored = async (seconds: number) => {
    await world.advance(seconds);
    await enforceRetention(world.services);
    return world.services.prisma.message.count();
  };
  expect(await stored(100)).toBe(1);
  await world.api.subscriptions.patch.mutate({ name: "paused", webhook: { paused: false } });
  expect(await stored(700)).toBe(0);
  expect(callsTo(world, "paused")).toEqual(["kept"]);
});

test("a customer's dead letter is kept for 30 days, and the tenant's own for good", async () => {
  await using world = await worldWithTopic();
  await world.api.customers.put.mutate({ name: "acme" });
  const once = { retry: { delaysSeconds: [] } };
  await Promise.all([subscribe(world, "own", {}, once), subscribe(world, "theirs", { customer: "acme" }, once)]);
  world.receiver.respond = () => 400;
  const [id] = await publish(world, { body: "x", customer: "acme" });
  await world.advance(29 * DAY);
  expect(await world.depth("SYSTEM.DEAD.LETTER")).toBe(2);
  await world.advance(2 * DAY);
  expect(await world.depth("SYSTEM.DEAD.LETTER")).toBe(1);
  const { body } = await world.rest("GET", `/v1/messages/${id}/timeline?subscription=theirs`);
  expect(JSON.stringify(body.causes)).toContain("kept for 30 days");
});

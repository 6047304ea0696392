import { afterAll, beforeAll, expect, test } from "vitest";
import type { Inputs, TenantClient } from "../../../test/tenant-client.ts";
import { callsTo, publish, subscribe } from "../../../test/topics.ts";
import { createWorld, type World } from "../../../test/world.ts";

let world: World;
beforeAll(async () => {
  world = await createWorld();
});
afterAll(() => world[Symbol.asyncDispose]());

async function tenantWithTopic(name: string): Promise<TenantClient> {
  const tenant = await world.addTenant(name);
  await tenant.api.topics.put.mutate({ name: "events" });
  await tenant.api.customers.put.mutate({ name: "acme" });
  return tenant;
}

test("subscriptions and customers are listed by name, a page at a time, and counted", async () => {
  const tenant = await tenantWithTopic("lists");
  const { topics, customers, subscriptions, managers } = tenant.api;
  await managers.put.mutate({ name: "far" });
  await topics.put.mutate({ name: "other", manager: "far" });
  await customers.put.mutate({ name: "Globex" });
  for (const name of ["c", "B", "a", "b", "deleted"])
    await subscribe(tenant, name, { customer: name === "c" ? "acme" : null });
  await subscribe(tenant, "b", { manager: "far", topic: "other" });
  await subscriptions.delete.mutate({ name: "deleted" });
  const names = async (filter: Inputs["subscriptions"]["list"]): Promise<string> => {
    const page = await subscriptions.list.query({ ...filter, limit: 1 });
    const rest = page.nextCursor ? ` ${await names({ ...filter, cursor: page.nextCursor })}` : "";
    return page.subscriptions.map(({ name, manager }) => (manager === "far" ? `${name}@far` : name)) + rest;
  };

  expect(await names({})).toBe("a B b@far b c");
  expect(await names({ search: "B", manager: "main" })).toBe("B b");
  expect([await names({ topic: "other" }), await names({ customer: "acme" })]).toEqual(["b@far", "c"]);
  expect([await names({ customer: "Globex" }), await names({ search: "\0" })]).toEqual(["", ""]);
  const first = await customers.list.query({ limit: 1 });
  expect(first.customers).toMatchObject([{ name: "acme", subscriptions: 1 }]);
  expect(await customers.list.query({ cursor: first.nextCursor })).toMatchObject({
    customers: [{ name: "Globex", subscriptions: 0 }],
    nextCursor: null,
  });
  expect(await topics.get.query({ name: "events" })).toMatchObject({ subscriptions: 4, depth: 0 });
  await expect(subscribe(tenant, "d", { topic: "event" })).rejects.toThrow('Did you mean "events"?');
  await expect(managers.delete.mutate({ name: "far", force: true })).rejects.toThrow('still has the topic "other"');
});

test("a deletion says what it will discard, and discards no more than it said", async () => {
  const tenant = await tenantWithTopic("deletions");
  const { topics, customers, subscriptions, sources } = tenant.api;
  const name = "acme";
  const wait = async (count = 1) => {
    await publish(tenant, ...Array.from({ length: count }, () => ({ body: "waits", customer: name })));
    await world.runUntilIdle();
  };
  await subscribe(tenant, name, { customer: name, maxDepth: 12 }, { paused: true });
  await wait();
  const seen = await subscriptions.delete.mutate({ name, dryRun: true });
  expect(seen).toMatchObject({ deleted: false, usage: { discards: { subscriptions: 1, messages: 1 } } });
  await wait(12);
  await expect(subscriptions.delete.mutate({ name, preview: seen.preview })).rejects.toThrow("More messages");
  expect((await subscriptions.get.query({ name })).health).toMatchObject({ backlog: 12, deadLetters: 1 });

  const earlier = await customers.delete.mutate({ name, dryRun: true });
  await subscribe(tenant, "second", { customer: name });
  await expect(customers.delete.mutate({ name, preview: earlier.preview })).rejects.toThrow("has changed");
  await expect(topics.delete.mutate({ name: "events", dryRun: true })).rejects.toThrow("2 subscription");
  const { usage, preview } = await customers.delete.mutate({ name, dryRun: true });
  expect(usage?.discards).toEqual({ subscriptions: 2, messages: 12 });
  await customers.delete.mutate({ name, preview });
  await world.advance(2);
  expect([await tenant.depth("events"), await tenant.depth("SYSTEM.DEAD.LETTER")]).toEqual([0, 1]);

  await sources.put.mutate({ name: "shop", queue: "events", provider: "github" });
  await expect(topics.delete.mutate({ name: "events" })).rejects.toThrow('The topic "events" is in use: the source');
  expect(await topics.delete.mutate({ name: "events", force: true })).toEqual({ deleted: true });
});

test("changes of all three can be put back, and header values are shown only to those who manage", async () => {
  const tenant = await tenantWithTopic("changes");
  const { topics, customers, subscriptions } = tenant.api;
  await subscribe(tenant, "crm", {}, { headers: { "x-key": "one" } });
  await topics.patch.mutate({ name: "events", labels: [{ name: "a" }] });
  await customers.patch.mutate({ name: "acme", displayName: "Acme" });
  await subscriptions.patch.mutate({ name: "crm", labels: ["a"], webhook: { headers: { "x-other": "two" } } });
  const outcomes = [];
  for (const [router, name] of [
    [topics, "events"],
    [customers, "acme"],
    [subscriptions, "crm"],
  ] as const) {
    const [latest] = (await router.changes.query({ name })).changes;
    outcomes.push(await router.putBack.mutate({ name, id: latest?.id ?? "" }));
  }

  expect(outcomes).toMatchObject([
    { putBack: ["labels"] },
    { putBack: ["displayName"] },
    { putBack: ["labels"], skipped: ["webhook.headers.x-other", "webhook.headers.x-key"] },
  ]);
  expect((await subscriptions.get.query({ name: "crm" })).webhook?.headers).toEqual({ "x-other": "two" });
  await expect(topics.changes.query({ name: "SYSTEM.JOURNAL" })).rejects.toThrow("It is a queue");
  await world.api.topics.put.mutate({ name: "events" });
  await subscribe(world, "crm", {}, { headers: { "x-key": "one" } });
  const viewer = await world.withToken([{ permissions: ["peek"], queues: "*" }]);
  expect((await viewer.api.subscriptions.list.query({})).subscriptions[0]?.webhook?.headers).toEqual({
    "x-key": "[secret]",
  });
});

test("conditions and readers see the customer that a message is for", async () => {
  const tenant = await tenantWithTopic("variables");
  await tenant.queue("ledger");
  await tenant.api.subscriptions.put.mutate({ name: "ledger", topic: "events", queue: "ledger" });
  await subscribe(tenant, "picky", { conditions: ['has(customer) && customer.startsWith("ac")'] });
  await publish(tenant, { body: "theirs", customer: "acme" }, "nobody's");
  await world.runUntilIdle();

  expect(callsTo(tenant, "picky")).toEqual(["theirs"]);
  expect((await tenant.drain("ledger")).map(({ customer }) => customer)).toEqual(["acme", undefined]);
});

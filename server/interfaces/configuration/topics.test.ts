import { afterAll, beforeAll, expect, test, vi } from "vitest";
import type { TenantClient } from "../../../test/tenant-client.ts";
import { callsTo, publish, subscribe } from "../../../test/topics.ts";
import { createWorld, type World } from "../../../test/world.ts";
import { changeSettings } from "../../catalog/change-settings.ts";
import { CustomerInput, defineCustomer } from "../../delivery/topics/define-customer.ts";
import { defineSubscription, SubscriptionInput } from "../../delivery/topics/define-subscription.ts";

let world: World;
let tenants = 0;
beforeAll(async () => {
  world = await createWorld();
});
afterAll(() => world[Symbol.asyncDispose]());

const PRUNE_ALL = { file: "version: 1", prune: true };

async function withTopic(): Promise<TenantClient> {
  const tenant = await world.addTenant(`tenant-${++tenants}`);
  await tenant.api.topics.put.mutate({ name: "events" });
  return tenant;
}

test("topics and subscriptions are exported as they were applied, deliver, and apply again with no change", async () => {
  const file = `version: 1

queues:
  - name: ledger

topics:
  - name: events
    labels:
      - name: invoice.paid
        description: An invoice was paid.
        example: ""

subscriptions:
  - name: crm
    topic: events
    webhook:
      url: ${world.receiver.url}/crm
      headers:
        x-team: sales
      auth:
        type: bearer
        token:
          env: SIGNALBOX_SUBSCRIPTION_CRM_TOKEN
      secret:
        env: SIGNALBOX_SUBSCRIPTION_CRM_SECRET
  - name: ledger
    topic: events
    labels:
      - invoice.*
    queue: ledger
`;
  const tenant = await world.addTenant("round-trip");
  const { configuration } = tenant.api;
  await expect(configuration.diff.mutate({ file })).rejects.toThrow("SIGNALBOX_SUBSCRIPTION_CRM_TOKEN is not set");
  const { changes, notes } = await configuration.import.mutate({
    file,
    env: { SIGNALBOX_SUBSCRIPTION_CRM_TOKEN: "t" },
  });
  expect(changes.map(({ kind }) => kind)).toEqual(["queue", "topic", "subscription", "subscription"]);
  expect(changes[1]?.fields).toMatchObject([{ field: "labels" }]);
  expect(notes).toEqual([expect.stringContaining('the subscription "crm" gets a new signing secret')]);

  await publish(tenant, { body: "1", label: "invoice.paid" });
  await world.runUntilIdle();
  expect(world.receiver.requests.at(-1)?.headers).toMatchObject({ authorization: "Bearer t", "x-team": "sales" });
  expect(await tenant.depth("ledger")).toBe(1);

  expect(await configuration.export.query({})).toEqual({ file });
  expect(await configuration.diff.mutate({ file, prune: true })).toMatchObject({ changes: [], notes: [] });
});

test("an export changes nothing where Signalbox made the topic or paused the webhook, or the topic was put as a queue", async () => {
  const tenant = await withTopic();
  await tenant.queue("odd", { type: "topic", order: "fifo" });
  await subscribe(tenant, "watcher", { topic: "SYSTEM.EVENTS" });
  await subscribe(tenant, "gone");
  world.receiver.answer(410);
  await publish(tenant, "1");
  await vi.waitFor(() => expect(callsTo(tenant, "watcher")).toHaveLength(1), 10_000);
  await world.runUntilIdle();

  const { file } = await tenant.api.configuration.export.query({});
  expect(file).toContain("paused: true");
  expect((await tenant.api.configuration.diff.mutate({ file, prune: true })).changes).toEqual([]);
});

test("a file neither shows, prunes nor takes over what is customers', and costs nothing for them", async () => {
  const { configuration, topics, subscriptions } = world.api;
  await world.api.managers.put.mutate({ name: "far" });
  await topics.put.mutate({ name: "events", manager: "far" });
  await changeSettings(world.services, world.scope, (draft) => {
    for (let n = 0; n < 500; n++) {
      const [name, webhook] = [`c${n}`, { url: world.receiver.url }];
      defineCustomer(draft, CustomerInput.parse({ name }));
      defineSubscription(
        draft,
        SubscriptionInput.parse({ name, manager: "far", topic: "events", customer: name, webhook }),
      );
    }
  });
  const { file } = await configuration.export.query({});
  expect(file).toBe("version: 1\n\nmanagers:\n  - name: far\n\ntopics:\n  - name: events\n    manager: far\n");

  using inThread = vi.spyOn(world.services.threads, "run");
  using listed = vi.spyOn(world.services.catalogs.cached(world.scope.tenantId), "all");
  await configuration.export.query({});
  expect(await configuration.import.mutate(PRUNE_ALL)).toMatchObject({
    changes: [],
    notes: ["The topic events@far is not in the file, and is kept for its subscriptions."],
  });
  expect(inThread).not.toHaveBeenCalled();
  expect(listed.mock.calls.flat().filter((kind) => kind === "customer" || kind === "subscription")).toEqual([]);

  const item = "manager: far, topic: events, queue: SYSTEM.JOURNAL";
  for (const [list, cause] of [
    [`subscriptions: [{ name: c1, ${item} }]`, 'Line 2: The subscription "c1" belongs to the customer "c1"'],
    [`subscriptions: [{ name: new, customer: c1, ${item} }]`, "subscriptions are no part of a file"],
    ["queues: [{ name: events, manager: far }]", 'Line 2: "events" is a topic that customers subscribe to'],
    ["queues: [{ name: a, type: topic }]", 'belongs in the list "topics"'],
    ["queues: [{ name: a }]\ntopics: [{ name: a }]", 'Line 3: The queue "a" is already on line 2'],
    ["customers: [{ name: c1 }]", "customers"],
  ])
    await expect(configuration.diff.mutate({ file: `version: 1\n${list}` })).rejects.toThrow(cause);
  expect(await subscriptions.get.query({ name: "c1", manager: "far" })).toMatchObject({ customer: "c1" });
});

test("a plan counts a deleted subscription's backlog, which only a purge of what was shown discards", async () => {
  const tenant = await withTopic();
  const { diff, import: apply } = tenant.api.configuration;
  await subscribe(tenant, "paused", {}, { paused: true });
  await publish(tenant, "1", "2");
  await world.runUntilIdle();
  const input = { file: "version: 1\ntopics: [{ name: events }]", prune: true };

  const { changes, preview } = await diff.mutate(input);
  expect(changes).toMatchObject([{ action: "delete", kind: "subscription", name: "paused", messages: 2 }]);
  await expect(apply.mutate(input)).rejects.toThrow("would lose their messages: paused@main (2)");
  await publish(tenant, "3");
  await world.runUntilIdle();
  await expect(apply.mutate({ ...input, purge: true, preview })).rejects.toThrow('arrived on "paused"');

  expect((await apply.mutate({ ...input, purge: true })).changes).toMatchObject([{ name: "paused", messages: 3 }]);
  await world.runUntilIdle();
  expect((await apply.mutate(PRUNE_ALL)).changes).toMatchObject([{ kind: "topic", messages: 0 }]);
});

test("a topic is pruned together with its subscription and their backlog, which is counted once", async () => {
  const tenant = await withTopic();
  await subscribe(tenant, "paused", {}, { paused: true });
  await publish(tenant, "1", "2");
  await world.runUntilIdle();
  const { changes } = await tenant.api.configuration.import.mutate({ ...PRUNE_ALL, purge: true });
  expect(changes.map(({ action, kind, messages }) => `${action} ${kind} ${messages}`).sort()).toEqual([
    "delete subscription 2",
    "delete topic 0",
  ]);
});

import { expect, test } from "vitest";
import { publish, subscribe } from "../../../test/topics.ts";
import { createWorld } from "../../../test/world.ts";
import type { ShownKind } from "../../catalog/shown-kind.ts";
import { inTransaction } from "../../platform/in-transaction.ts";
import type { Run } from "../../platform/periodic.ts";
import { takeSample } from "../metrics/take-sample.ts";

test("failing subscriptions are summed up on their topic, and their backlogs raise no alarm about it", async () => {
  await using world = await createWorld();
  const { monitoring, topics, customers, subscriptions, alerts } = world.api;
  const stateOf = async (kind: ShownKind, name: string) => (await monitoring.status.query({ kind, name })).state;
  await topics.put.mutate({ name: "events" });
  expect(await stateOf("topic", "events")).toBe("unused");
  for (const type of ["oldestAge", "endpointFailing"] as const) await alerts.put.mutate({ name: type, type });
  const answers: Record<string, number> = { down: 503, ill: 400, gone: 410, well: 200, own: 400 };
  world.receiver.respond = ({ path }) => answers[path.slice(1)] ?? 200;
  for (const name of Object.keys(answers)) {
    const customer = name === "own" ? null : (await customers.put.mutate({ name })).name;
    await subscribe(world, name, { customer }, { retry: { delaysSeconds: [86_400] } });
  }
  await world.queue("ledger");
  await subscriptions.put.mutate({ name: "ledger", topic: "events", queue: "ledger" });
  await publish(world, ...Array.from({ length: 12 }, () => ({ body: "{}", customer: "*" })));
  await world.runUntilIdle();
  await world.drain("ledger");
  for (const seconds of [10, 600, 10, 10]) await world.advance(seconds);

  const { statuses } = await monitoring.statuses.query({ kind: "subscription" });
  expect(Object.fromEntries(statuses.map(({ name, state }) => [name, state]))).toEqual({
    ...{ down: "breakerOpen", gone: "subscriptionOff", ill: "subscriptionFailing", own: "subscriptionFailing" },
    ...{ ledger: "healthy", well: "healthy" },
  });
  expect([await stateOf("customer", "ill"), await stateOf("customer", "well")]).toEqual([
    "subscriptionsFailing",
    "configured",
  ]);
  const overview = await monitoring.overview.query({});
  expect(overview.attention.map(({ summary }) => summary)).toEqual([
    'The subscription "own" failed its last call. It answered 400. 12 messages wait.',
    'The topic "events" has 4 failing subscriptions, of 6 in all. They hold up no other.',
  ]);
  expect(overview).toMatchObject({
    alerts: [],
    oldest: [],
    totals: { queues: 1, topics: 1, customers: 4, subscriptions: 6, failingSubscriptions: 4, endpoints: 0 },
  });
  const failing = await subscriptions.list.query({ failing: true });
  expect(failing.subscriptions.map(({ name, health }) => `${name} ${health.status} ${health.backlog}`)).toEqual([
    "down down 12",
    "gone switchedOff 12",
    "ill failing 12",
    "own failing 12",
  ]);
  expect(await monitoring.map.query({ search: "events" })).toMatchObject({
    nodes: [{ kind: "topic", subscriptions: 6 }, { name: "ledger" }],
    edges: [{ from: "queue:events@main", to: "queue:ledger@main" }],
  });
  const { body: metrics } = await world.rest("GET", "/v1/metrics");
  expect(metrics).toContain('signalbox_topic_failing_subscriptions{topic="events",manager="main"} 4');
  expect(metrics).not.toMatch(/queue="events"|endpoint="/);
  const sampled = await world.services.prisma.gauge.findMany();
  expect(
    sampled.filter(({ subjectId }) => world.services.catalogs.cached(world.scope.tenantId).endpoint(subjectId)),
  ).toEqual([]);

  const found = async (text: string) => (await monitoring.search.query({ text })).results.map(({ kind }) => kind);
  expect([await found("event"), await found("WEL")]).toEqual([["topic"], ["customer", "subscription"]]);
  const narrow = await world.withToken([{ permissions: ["peek"], queues: "ledger" }]);
  expect((await narrow.api.monitoring.search.query({ text: "wel" })).results).toEqual([]);
  expect((await narrow.api.monitoring.statuses.query({ kind: "customer" })).statuses).toEqual([]);
  expect((await narrow.api.monitoring.overview.query({})).attention).toEqual([]);

  answers.ill = 200;
  await subscriptions.test.mutate({ name: "ill" });
  await world.runUntilIdle();
  expect(await stateOf("subscription", "ill")).toBe("healthy");
});

test("a topic whose messages nobody copies has an age", async () => {
  await using world = await createWorld();
  await world.api.topics.put.mutate({ name: "events" });
  await subscribe(world, "crm");
  await world.restart("web");
  await publish(world, "waits");
  world.clock.advance(600_000);
  const { services } = world;
  await takeSample(services, { transaction: (work) => inTransaction(services.pool, "begin", work) } as Run);
  expect(await world.api.monitoring.status.query({ kind: "topic", name: "events" })).toMatchObject({
    state: "oldestAge",
  });
});

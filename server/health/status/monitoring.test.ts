import { expect, test } from "vitest";
import { numbered } from "../../../test/webhook-checks.ts";
import { createWorld } from "../../../test/world.ts";

test("series follow a backlog as it comes, waits and goes, in every range, with two workers sampling", async () => {
  await using world = await createWorld();
  await world.addProcess("worker");
  await world.queue("orders");
  await world.put("orders", ...numbered(30));
  await world.advance(10);
  await world.advance(60);
  await world.drain("orders");
  await world.advance(10);
  await world.advance(10);

  for (const queue of ["orders", undefined]) {
    const { points } = await world.api.monitoring.series.query({ range: "15m", queue });
    expect(points).toHaveLength(90);
    expect(points.map(({ depth }) => depth).join(" ")).toMatch(/^(0 )+(30 ){7}0( 0)?$/);
    expect(Math.max(...points.map(({ oldestAgeSeconds }) => oldestAgeSeconds))).toBeGreaterThanOrEqual(60);
    expect(points.filter(({ arrivedPerSecond }) => arrivedPerSecond > 0)).toMatchObject([{ arrivedPerSecond: 3 }]);
    expect(points.filter(({ latencyMs }) => latencyMs)).toMatchObject([{ consumedPerSecond: 3, latencyMs: 70_000 }]);
  }
  await world.advance(3600);
  for (const range of ["6h", "24h", "7d"] as const) {
    const { points, stepSeconds } = await world.api.monitoring.series.query({ range });
    expect(points.reduce((sum, it) => sum + it.arrivedPerSecond * stepSeconds, 0)).toBeCloseTo(30);
  }
});

test("idle queues write no samples, and old samples are forgotten without losing the depth", async () => {
  await using world = await createWorld();
  await world.queue("orders");
  await world.put("orders", "waiting");
  await world.advance(10);
  const gauges = await world.services.prisma.gauge.findMany();

  await world.advance(8 * 86_400);

  expect(await world.services.prisma.gauge.findMany()).toEqual(gauges);
  expect(await world.services.prisma.sample.count()).toBe(0);
  const { points } = await world.api.monitoring.series.query({ range: "7d" });
  expect(points.every(({ depth }) => depth === 1)).toBe(true);
});

test("the overview leads with what is worst, and a token for some queues sees only those", async () => {
  await using world = await createWorld();
  await world.webhookTrigger({ queue: "orders", endpoint: { retry: { delaysSeconds: [] } } });
  await world.webhookTrigger({ queue: "billing", endpoint: { paused: true } });
  await world.queue("EDGE", { type: "transmission" });
  await world.api.channels.put.mutate({ name: "TO.EDGE", type: "sender", transmissionQueue: "EDGE" });
  world.receiver.answer(400);
  await world.put("orders", "refused");
  await world.put("billing", "held", "held");
  await world.advance(10);
  await world.advance(300);

  const overview = await world.api.monitoring.overview.query({});
  expect(overview.attention.map(({ type, name }) => `${type} ${name}`)).toEqual([
    "deadLetters SYSTEM.DEAD.LETTER",
    "channelUnpaired TO.EDGE",
    "endpointPaused billing",
    "endpointFailing orders",
    "oldestAge billing",
  ]);
  expect(overview).toMatchObject({
    totals: { queues: 3, depth: 2, deadLetters: 1 },
    oldest: [{ name: "billing", depth: 2 }],
  });

  const narrow = await world.withToken([{ queues: "orders", permissions: ["peek"] }]);
  const { monitoring } = narrow.api;
  expect(await monitoring.overview.query({})).toMatchObject({
    attention: [],
    oldest: [],
    totals: { queues: 1, depth: 0, deadLetters: 0 },
  });
  expect((await monitoring.map.query({})).nodes.map(({ id }) => id)).toEqual([
    "queue:orders@main",
    "trigger:orders@main",
  ]);
  expect((await monitoring.search.query({})).results.map(({ kind }) => kind)).toEqual(["queue", "trigger"]);
  expect((await narrow.rest("GET", "/v1/series?queue=billing")).status).toBe(403);
  expect((await narrow.rest("GET", "/v1/series")).status).toBe(403);
  expect((await narrow.rest("GET", "/v1/metrics")).body).not.toMatch(/billing|EDGE|SYSTEM/);
});

test("the map draws a flow across a channel, with rates and health", async () => {
  await using world = await createWorld();
  await world.api.managers.put.mutate({ name: "EDGE" });
  await world.queue("EDGE", { type: "transmission" });
  await world.queue("far", { manager: "EDGE" });
  await world.queue("away", { type: "remote", remoteQueue: "far", remoteManager: "EDGE" });
  await world.api.channels.put.mutate({ name: "C", type: "sender", transmissionQueue: "EDGE" });
  await world.api.channels.put.mutate({ name: "C", type: "receiver", manager: "EDGE" });
  await world.api.channels.stop.mutate({ name: "C" });
  await world.webhookTrigger({ queue: "orders" });
  await world.api.sources.put.mutate({ name: "shop", provider: "github", queue: "orders" });
  await world.put("orders", ...numbered(60));
  for (let round = 0; round < 3; round++) await world.advance(10);

  const { nodes, edges, managers } = await world.api.monitoring.map.query({});

  expect(managers).toEqual([{ name: "main" }, { name: "EDGE" }]);
  expect(edges.map(({ from, type, to, perSecond }) => `${from} ${type} ${to} ${perSecond}`).sort()).toEqual([
    "channel:C@EDGE puts queue:far@EDGE null",
    "channel:C@main transmits channel:C@EDGE 0",
    "queue:EDGE@main transmits channel:C@main 0",
    "queue:away@main resolves queue:EDGE@main null",
    "queue:orders@main watches trigger:orders@main 1",
    "source:shop@main puts queue:orders@main null",
    "trigger:orders@main calls endpoint:orders 1",
  ]);
  expect(nodes.filter(({ health }) => health !== "ok")).toMatchObject([
    { id: "queue:away@main", health: "warning", summary: 'It is held up by the channel "C", which is stopped.' },
    { id: "channel:C@main", health: "danger" },
    { id: "source:shop@main", state: "needsSecret" },
  ]);
});

test("a map that is cut short shows whole flows, the troubled first, and search finds the rest", async () => {
  await using world = await createWorld();
  for (const queue of numbered(5, "q")) await world.webhookTrigger({ queue, endpoint: { paused: queue === "q4" } });
  await world.queue("the-Q2");
  const names = async (input: object) => (await world.api.monitoring.map.query(input)).nodes.map(({ name }) => name);

  expect(await names({ limit: 3 })).toEqual(["q4", "q4", "q4"]);
  expect((await world.api.monitoring.map.query({ limit: 3 })).omitted).toBe(13);
  expect(await names({ search: "Q1" })).toEqual(["q1", "q1", "q1"]);
  const { results } = await world.api.monitoring.search.query({ text: "Q2" });
  expect(results.map(({ name }) => name)).toEqual(["q2", "q2", "q2", "q2", "the-Q2"]);
});

test("a tenant's token scrapes its own metrics, and the operator's token those of any process", async () => {
  const token = "the operator's long token";
  await using world = await createWorld({ env: { SIGNALBOX_METRICS_TOKEN: token } });
  const worker = await world.addProcess("worker");
  const other = await world.addTenant("other");
  await world.webhookTrigger({ queue: "orders", conditions: ['text == "yes"'] });
  await world.put("orders", "yes", "no");
  await world.advance(10);

  const own = await world.rest("GET", "/v1/metrics");
  expect(own.headers.get("content-type")).toContain("version=0.0.4");
  expect(own.body.split("\n")).toEqual(
    expect.arrayContaining([
      "# TYPE signalbox_queue_arrived_total counter",
      'signalbox_queue_arrived_total{queue="orders",manager="main"} 2',
      'signalbox_queue_oldest_age_seconds{queue="orders",manager="main"} 10',
      'signalbox_endpoint_calls_total{endpoint="orders",outcome="delivered"} 1',
    ]),
  );
  expect((await other.rest("GET", "/v1/metrics")).body).not.toContain("orders");
  expect((await worker.rest("GET", "/metrics")).status).toBe(401);
  const { body } = await worker.rest("GET", "/metrics", undefined, { authorization: `Bearer ${token}` });
  expect(body).toContain('signalbox_tenant_depth{tenant="acme"} 1\n');
  expect(body).toContain('signalbox_http_responses_total{status="401"} 1\n');
});

test("without their token the operator's metrics are off", async () => {
  await using world = await createWorld();

  const { status, body } = await world.rest("GET", "/metrics");

  expect([status, body.detail]).toEqual([401, expect.stringContaining("SIGNALBOX_METRICS_TOKEN is set")]);
});

test("an idle queue's age counts only while it is not a backout queue", async () => {
  await using world = await createWorld();
  await world.queue("failed");
  await world.put("failed", "waiting");
  const oldest = async () => {
    await world.advance(10);
    return (await world.api.monitoring.overview.query({})).oldest.map(({ name }) => name);
  };

  expect(await oldest()).toEqual(["failed"]);
  await world.queue("orders", { backoutQueue: "failed" });
  expect(await oldest()).toEqual([]);
  await world.api.queues.delete.mutate({ name: "orders" });
  expect(await oldest()).toEqual(["failed"]);
});

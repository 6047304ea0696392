import { afterAll, beforeAll, expect, test } from "vitest";
import { sendGithubEvent } from "../../../test/github-event.ts";
import type { TenantClient } from "../../../test/tenant-client.ts";
import { numbered } from "../../../test/webhook-checks.ts";
import { createWorld, type World } from "../../../test/world.ts";
import { changeTenant } from "../../catalog/change-tenant.ts";
import type { Kind } from "../../catalog/kinds.ts";

let world: World;
beforeAll(async () => {
  world = await createWorld();
  world.receiver.respond = ({ path }) => ({ status: Number(/\d{3}$/.exec(path)?.[0] ?? 200), body: `from ${path}` });
});
afterAll(() => world[Symbol.asyncDispose]());

/** An object's status, once it is seen that the list, the map and the overview tell the same. */
async function statusOf({ api: { monitoring } }: TenantClient, kind: Kind, name: string): Promise<string> {
  const status = await monitoring.status.query({ kind, name });
  const { state, severity, summary } = status;
  const [{ statuses }, { nodes }, { attention }] = await Promise.all([
    monitoring.statuses.query({ kind, search: name }),
    monitoring.map.query({ search: name }),
    monitoring.overview.query({}),
  ]);
  const isIt = (object: { kind: string; name: string }) => object.kind === kind && object.name === name;
  expect([statuses.find(isIt)?.state, nodes.find(isIt)?.state ?? state]).toEqual([state, state]);
  const needsAttention = (severity === "danger" || severity === "warning") && state !== "heldUp";
  expect(attention.find(isIt)?.type).toBe(needsAttention ? state : undefined);
  return `${severity} ${state}: ${summary}`;
}

test("an endpoint and its trigger are green only once a call has succeeded, and not after a change of URL", async () => {
  const tenant = await world.addTenant("green");
  await tenant.webhookTrigger({ queue: "orders" });
  for (const kind of ["queue", "trigger", "endpoint"] as const)
    expect(await statusOf(tenant, kind, "orders")).toMatch(/^idle untried/);

  await tenant.put("orders", "one");
  await world.runUntilIdle();
  for (const kind of ["queue", "trigger", "endpoint"] as const)
    expect(await statusOf(tenant, kind, "orders")).toMatch(/^ok /);

  await tenant.api.endpoints.patch.mutate({ name: "orders", url: `${world.receiver.url}/elsewhere` });
  expect(await statusOf(tenant, "endpoint", "orders")).toMatch(/^idle untried: .* URL changed/);
});

test("a failing endpoint gives its answer, and what it holds up points to it", async () => {
  const tenant = await world.addTenant("failing");
  for (const queue of ["e404", "e410"]) {
    await tenant.webhookTrigger({ queue });
    await tenant.put(queue, "one");
  }
  await world.runUntilIdle();

  const failed = "failed its last call. It answered 404.";
  expect(await statusOf(tenant, "endpoint", "e404")).toBe(`warning endpointFailing: It ${failed}`);
  for (const kind of ["queue", "trigger", "rule"] as const)
    expect(await statusOf(tenant, kind, "e404")).toBe(
      `warning heldUp: It is held up by the endpoint "e404", which ${failed}`,
    );
  expect(await statusOf(tenant, "endpoint", "e410")).toMatch(/^danger endpointGone: .*410 Gone.* 1 message parked/);
  expect((await tenant.api.endpoints.attempts.query({ name: "e404" })).attempts).toMatchObject([
    { response: "from /e404" },
  ]);
});

test("a throttled endpoint tells its limit and how many are parked", async () => {
  const tenant = await world.addTenant("throttled");
  await tenant.webhookTrigger({ queue: "orders", endpoint: { rateLimit: 0.01 } });
  await tenant.put("orders", ...numbered(36));
  await world.advance(10);

  const { parked } = await tenant.api.queues.get.query({ name: "orders" });
  expect(parked).toBeGreaterThan(30);
  expect(await statusOf(tenant, "endpoint", "orders")).toBe(
    `warning throttled: It is throttled by its limit of 0.01 calls a second. It has ${parked} messages parked.`,
  );
  await tenant.api.endpoints.patch.mutate({ name: "orders", paused: true });
});

test("a queue that is full, or whose trigger is off with a backlog, says so and since when", async () => {
  const tenant = await world.addTenant("backlog");
  await tenant.queue("small", { maxDepth: 1 });
  await tenant.webhookTrigger({ queue: "orders", enabled: false });
  for (const queue of ["small", "orders"]) await tenant.put(queue, "one");
  await world.advance(10);
  const noted = new Date(world.clock.now()).toISOString();
  await tenant.put("orders", "two");
  await world.advance(10);

  expect(await statusOf(tenant, "queue", "small")).toMatch(/^danger full/);
  expect(await statusOf(tenant, "queue", "orders")).toMatch(
    /^warning triggerOff: .*"orders" is disabled. 2 messages wait/,
  );
  expect(await tenant.api.monitoring.status.query({ kind: "queue", name: "orders" })).toMatchObject({
    since: noted,
    cause: { kind: "trigger", name: "orders" },
  });
});

test("a source says that it lacks its secret, refuses, accepts, or has lost its queue", async () => {
  const tenant = await world.addTenant("sources");
  await tenant.queue("events");
  const { url } = await tenant.api.sources.put.mutate({ name: "hub", provider: "github", queue: "events" });
  const status = () => statusOf(tenant, "source", "hub");
  expect(await status()).toMatch(/^warning needsSecret/);

  await tenant.api.sources.patch.mutate({ name: "hub", secret: "right" });
  expect(await status()).toMatch(/^idle untried/);
  await sendGithubEvent(url, "wrong");
  expect(await status()).toMatch(/^danger refusing: It refused its latest request. .*signature/);
  await sendGithubEvent(url, "right");
  expect(await status()).toMatch(/^ok accepting/);

  await tenant.api.queues.patch.mutate({ name: "events", putEnabled: false });
  expect(await status()).toMatch(/^danger refusing: .*"events", which has puts inhibited/);
  await tenant.api.queues.patch.mutate({ name: "events", putEnabled: true });
  await tenant.drain("events");
  await tenant.queue("events", { type: "alias", target: "gone" });
  expect(await status()).toBe('danger refusing: It refuses every request. There is no queue "gone".');
});

test("a name that leads nowhere shows on the rule, its trigger and a sender, until it is made", async () => {
  const tenant = await world.addTenant("names");
  for (const queue of ["orders", "audit"]) await tenant.queue(queue);
  await tenant.api.rules.put.mutate({ name: "copy", action: { type: "forward", queues: ["audti"] } });
  const saved = await tenant.api.triggers.put.mutate({ name: "copier", queue: "orders", rules: ["copy"] });
  await tenant.api.channels.put.mutate({ name: "out", type: "sender", transmissionQueue: "PARIS" });

  const missing = 'There is no queue "audti". Did you mean "audit"?';
  expect(saved.warnings).toEqual([{ field: "rules.0", message: expect.stringContaining(missing) }]);
  expect(await statusOf(tenant, "rule", "copy")).toContain(missing);
  expect(await statusOf(tenant, "trigger", "copier")).toMatch(/^warning brokenLink/);
  expect(await statusOf(tenant, "channel", "out")).toMatch(/^warning brokenLink: .*no queue "PARIS"/);

  await tenant.queue("audti");
  expect(await statusOf(tenant, "trigger", "copier")).toMatch(/^idle untried/);
});

test("a tenant at a quota needs attention", async () => {
  const tenant = await world.addTenant("quota");
  await tenant.queue("orders");
  await changeTenant(world.services, "test", { name: "quota", quotas: { objects: 6, storedBytes: 10 } });
  await tenant.api.queues.get.query({ name: "orders" });
  expect((await tenant.rest("POST", "/v1/queues/orders/messages", "more than ten bytes")).status).toBe(429);

  const { attention } = await tenant.api.monitoring.overview.query({});

  expect(attention.map(({ type, summary }) => `${type}: ${summary}`)).toEqual([
    expect.stringMatching(/^atQuota: The tenant "quota" has had puts refused.* 10 stored bytes/),
    expect.stringMatching(/^atQuota: .* quota of 6 objects/),
    expect.stringMatching(/^putsRefused: The queue "orders"/),
  ]);
});

test("a token for some queues learns that they are held up, and nothing of the rest", async () => {
  await world.webhookTrigger({ queue: "orders", name: "private", endpoint: { paused: true } });
  await world.queue("payroll");
  await world.put("orders", "one");
  await world.advance(10);
  const narrow = await world.withToken([{ queues: "orders", permissions: ["peek"] }]);

  const { statuses } = (await narrow.rest("GET", "/v1/status?kind=queue")).body;
  expect(statuses).toMatchObject([{ name: "orders", state: "heldUp", cause: null }]);
  const { attention } = await narrow.api.monitoring.overview.query({});
  expect(attention).toMatchObject([{ name: "orders", type: "heldUp" }]);
  expect(JSON.stringify([statuses, attention])).not.toContain("private");
  expect((await narrow.rest("GET", "/v1/status?kind=endpoint")).body.statuses).toEqual([]);
  for (const path of ["endpoint/private", "endpoint/absent", "queue/payroll", "queue/absent", "trigger/absent"])
    expect((await narrow.rest("GET", `/v1/status/${path}`)).status).toBe(403);
});

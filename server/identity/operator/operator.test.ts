import { expect, onTestFinished, test, vi } from "vitest";
import { tenantRows } from "../../../test/tenant-rows.ts";
import { refused, signedIn } from "../../../test/visitor.ts";
import { createWorld } from "../../../test/world.ts";
import { finishDeletions } from "./delete-tenant.ts";

test("over its put rate a tenant gets 429 with Retry-After, and its neighbour is served", async () => {
  await using world = await createWorld();
  const { operator } = (await signedIn(world, "owner", { operator: true })).api;
  const neighbour = await world.addTenant("neighbour");
  await Promise.all([world.queue("orders"), neighbour.queue("orders")]);
  await operator.changeTenant.mutate({ name: "acme", quotas: { putsPerSecond: 2 } });
  await world.runUntilIdle();

  await world.put("orders", "one", "two");
  const answer = await world.rest("POST", "/v1/queues/orders/messages", "three");
  expect([answer.status, answer.body.code, answer.headers.get("retry-after")]).toEqual([429, "rate_limited", "1"]);
  expect(await neighbour.put("orders", "one", "two", "three")).toHaveLength(3);
  await world.advance(1);
  expect(await world.put("orders", "three")).toHaveLength(1);
});

test("stored bytes count what every process stored, less what was freed", async () => {
  await using world = await createWorld();
  const { operator } = (await signedIn(world, "owner", { operator: true })).api;
  const there = await world.addProcess("web");
  await world.queue("orders");
  await operator.changeTenant.mutate({ name: "acme", quotas: { storedBytes: 1000 } });
  const put = async (bytes: number) => {
    const answer = await world.rest("POST", "/v1/queues/orders/messages", "x".repeat(bytes));
    await world.advance(5);
    return answer;
  };

  await there.put("orders", "x".repeat(900));
  expect((await put(50)).status).toBe(201);
  const answer = await put(200);
  expect([answer.status, answer.body.code, answer.headers.get("retry-after")]).toEqual([429, "quota_exceeded", "5"]);
  expect((await world.rest("GET", "/v1/usage")).body).toMatchObject({
    storedBytes: 950,
    waiting: 2,
    quotas: { storedBytes: 1000 },
  });

  await world.services.prisma.tenant.updateMany({ data: { freedBytes: 900 } });
  await put(200);
  expect((await put(200)).status).toBe(201);
});

test("the quota of objects refuses one more, until the operator restores the default", async () => {
  await using world = await createWorld();
  const { operator } = (await signedIn(world, "owner", { operator: true })).api;
  const { objects } = await world.api.accounts.usage.query({});

  await operator.changeTenant.mutate({ name: "acme", quotas: { objects } });
  await expect(world.queue("orders")).rejects.toMatchObject(refused("quota_exceeded"));
  await operator.changeTenant.mutate({ name: "acme", quotas: { objects: null } });
  await world.queue("orders");
});

test("a suspended tenant is refused in every process and loses nothing", async () => {
  await using world = await createWorld();
  const owner = await signedIn(world, "owner", { operator: true });
  const there = await world.addProcess("web");
  await world.queue("orders");
  await there.put("orders", "kept");

  await owner.api.operator.changeTenant.mutate({ name: "acme", suspended: true });
  await expect(there.put("orders", "refused")).rejects.toMatchObject(refused("tenant_suspended"));
  await expect(owner.api.queues.list.query({})).rejects.toMatchObject(refused("tenant_suspended"));
  expect((await owner.api.operator.tenants.query({})).tenants).toMatchObject([
    { state: "suspended", waiting: 1, owners: ["owner@example.com"] },
  ]);

  await owner.api.operator.changeTenant.mutate({ name: "acme", suspended: false });
  expect(await there.depth("orders")).toBe(1);
  expect((await owner.api.accounts.audit.query({ search: "operator owner@" })).entries).toHaveLength(2);
});

test("deleting a busy tenant leaves no row of it in any table, logs no failure, and spares its neighbour", async () => {
  const logged = vi.spyOn(process.stderr, "write").mockReturnValue(true);
  onTestFinished(() => logged.mockRestore());
  vi.spyOn(console, "log").mockReturnValueOnce();
  await using world = await createWorld({ env: { SIGNALBOX_LOG_LEVEL: "warn" } });
  const owner = await signedIn(world, "owner");
  const neighbour = await world.addTenant("neighbour");
  await neighbour.webhookTrigger({ queue: "theirs" });
  await world.webhookTrigger({ queue: "orders" });
  await world.queue("backlog");
  for (let batch = 0; batch < 3; batch++) await world.put("backlog", ...Array(900).fill("waiting"));
  world.receiver.answer("hold");
  await world.put("orders", { body: "in flight", idempotencyKey: "once" });
  const held = await world.receiver.received(1);

  await expect(owner.api.accounts.deleteTenant.mutate({ name: "neighbour" })).rejects.toMatchObject(
    refused("invalid_request"),
  );
  await owner.api.accounts.deleteTenant.mutate({ name: "acme" });
  expect((await world.rest("POST", "/v1/queues/orders/messages", "late")).status).toBe(401);
  held.response.end();
  await neighbour.put("theirs", "delivered");
  await world.advance(60);

  expect(await tenantRows(world.services.pool, world.scope.tenantId)).toEqual({});
  expect(world.receiver.bodies).toEqual(["in flight", "delivered"]);
  expect(logged.mock.calls).toEqual([]);
  expect((await owner.api.accounts.me.query({})).tenants).toEqual([]);
  await world.addTenant("acme");
});

test("a deletion that was cut short is finished later", async () => {
  await using world = await createWorld();
  await world.queue("orders");
  await world.put("orders", "waiting");
  await world.services.prisma.tenant.updateMany({ data: { deleting: true } });

  await finishDeletions(world.services);
  expect(await tenantRows(world.services.pool, world.scope.tenantId)).toEqual({});
  expect(await world.services.prisma.tenant.count()).toBe(0);
});

test("paging through the tenants gives each once, whatever the case of their names", async () => {
  await using world = await createWorld();
  const { operator } = (await signedIn(world, "owner", { operator: true })).api;
  for (const name of ["Acme", "Zeta"]) await world.addTenant(name);

  const names: string[] = [];
  for (let cursor: string | null | undefined; cursor !== null; ) {
    const page = await operator.tenants.query({ limit: 1, cursor });
    names.push(...page.tenants.map(({ name }) => name));
    cursor = page.nextCursor;
  }

  expect(names.sort()).toEqual(["Acme", "Zeta", "acme"]);
});

import { expect, onTestFinished, test, vi } from "vitest";
import { DEAD, numbered } from "../../../test/recovery.ts";
import { tenantRows } from "../../../test/tenant-rows.ts";
import { createWorld, type World } from "../../../test/world.ts";
import { Catalogs } from "../../catalog/catalogs.ts";
import { Gate } from "../../delivery/webhooks/gate.ts";
import { usageOf } from "../../identity/tenants/usage.ts";

/** One minute more lets retention delete messages, and the next forgets what they named. */
async function deletedAfter(world: World, seconds: number) {
  for (const step of [seconds, 60, 60]) await world.advance(step);
  const rows = await world.services.prisma.definition.findMany({ where: { deleted: true }, orderBy: { id: "asc" } });
  return rows.map(({ kind, name }) => `${kind} ${name}`);
}

async function deleteAll(world: World, name: string, kinds = ["triggers", "rules", "endpoints", "queues"]) {
  for (const kind of kinds)
    expect((await world.rest("DELETE", `/v1/${kind}/${name}`, kind === "queues" ? { force: true } : {})).status).toBe(
      200,
    );
}

async function rowCounts(world: World) {
  const { audit_entry, forgotten, gauge, sample, ...tables } = Object.fromEntries(
    Object.entries(await tenantRows(world.services.pool, world.scope.tenantId)).map(([table, rows]) => [
      table.replace(/^\w+\./, ""),
      rows.length,
    ]),
  );
  return tables;
}

test("deleted objects are named in timelines until their messages' retention ends, and then leave no row and no memory", async () => {
  await using world = await createWorld();
  await world.addProcess("worker");
  const gatesStopped = vi.spyOn(Gate.prototype, "stop");
  onTestFinished(() => gatesStopped.mockRestore());
  await world.queue("kept");
  await world.put("kept", "older, and waits for ever");
  const before = await rowCounts(world);
  const { prisma } = world.services;
  await world.queue("orders", { retentionSeconds: 86_400 });
  await world.webhookTrigger({ queue: "orders", endpoint: { url: "https://inbox.signalbox.invalid/" } });
  const [id] = await world.put("orders", "delivered");
  await world.advance(10);
  const timeline = async () => (await world.rest("GET", `/v1/messages/${id}/timeline`)).body.events;
  const told = await timeline();
  const objects = await prisma.definition.findMany({ where: { name: "orders" } });
  await deleteAll(world, "orders");

  expect(await deletedAfter(world, 80_000)).toHaveLength(4);
  expect(await timeline()).toEqual(told);
  expect(told).toContainEqual(expect.objectContaining({ queue: "orders", rule: "orders", endpoint: "orders" }));

  expect(await deletedAfter(world, 7000)).toEqual([]);
  expect(await rowCounts(world)).toEqual(before);
  const where = { subjectId: { in: objects.map((it) => it.id) } };
  expect([await prisma.gauge.count({ where }), await prisma.sample.count({ where })]).toEqual([0, 0]);
  const usage = await usageOf(world.services, await prisma.tenant.findFirstOrThrow());
  expect(usage).toMatchObject({ storedBytes: "older, and waits for ever".length, arrived: 2 });
  expect(gatesStopped).toHaveBeenCalled();
  for (const { services } of world.servers) {
    const catalog = await services.catalogs.fresh(world.scope.tenantId);
    expect(objects.flatMap((it) => catalog.byId(it.kind as "queue", it.id) ?? [])).toEqual([]);
  }
});

test("a dead letter keeps the names of its origin and its rule, however far back it is, and nothing else's", async () => {
  await using world = await createWorld();
  await world.queue("backlog");
  for (const _ of numbered(2)) await world.put("backlog", ...numbered(1000));
  await world.advance(1);
  await world.queue(DEAD, { retentionSeconds: 0 });
  await world.queue("orders", { retentionSeconds: 0 });
  await world.webhookTrigger({ queue: "orders", conditions: ["false"], unmatched: "deadLetter" });
  await world.queue("unused");
  await world.put("orders", "first");
  await world.advance(1);
  await world.put("orders", "second");
  await world.runUntilIdle();
  await deleteAll(world, "orders");
  await deleteAll(world, "unused", ["queues"]);

  for (const body of ["first", "second"]) {
    expect(await deletedAfter(world, 30 * 86_400)).toEqual(["queue orders", "rule orders", "trigger orders"]);
    const letters = await world.receive(DEAD, { max: 1 });
    expect(letters).toMatchObject([{ body, deadLetter: { queue: "orders" } }]);
    await world.ack(DEAD, ...letters);
  }
  expect(await deletedAfter(world, 60)).toEqual([]);
});

test("a process that slept through a queue's deletion and its forgetting learns of both, and the name can be used again", async () => {
  await using world = await createWorld();
  const { tenantId } = world.scope;
  for (const name of ["gone", "again"]) await world.queue(name);
  const deaf = new Catalogs({
    ...world.services,
    notices: Object.create(world.services.notices, { on: { value() {} } }),
  });
  const { id } = (await deaf.fresh(tenantId)).get("queue", { name: "gone", manager: "main" });
  for (const name of ["gone", "again"]) await deleteAll(world, name, ["queues"]);

  expect(await deletedAfter(world, 3600)).toEqual([]);
  await world.queue("again", { maxDepth: 7 });
  await world.put("again", "one");

  const catalog = await deaf.fresh(tenantId);
  expect([catalog.find("queue", "gone", "main"), catalog.byId("queue", id)]).toEqual([undefined, undefined]);
  expect(catalog.find("queue", "again", "main")?.settings.maxDepth).toBe(7);
  expect(await world.drain("again")).toMatchObject([{ body: "one" }]);
});

test("a rule that is made again is kept for an older message than the one that it was first kept for", async () => {
  await using world = await createWorld();
  for (const name of ["early", "copies"]) await world.queue(name);
  await world.queue("late", { retentionSeconds: 86_400 });
  await world.put("early", "older");
  await world.advance(1);
  await world.put("late", "newer");
  const useRuleOn = async (queue: string) => {
    await world.api.rules.put.mutate({
      name: "r",
      conditions: ["false"],
      action: { type: "forward", queues: ["copies"] },
    });
    await world.api.triggers.put.mutate({ name: "r", queue, rules: ["r"], unmatched: "discard" });
    await world.runUntilIdle();
    await deleteAll(world, "r", ["triggers", "rules"]);
  };
  await useRuleOn("late");
  expect(await deletedAfter(world, 3600)).toEqual(["rule r", "trigger r"]);

  await useRuleOn("early");

  expect(await deletedAfter(world, 86_400)).toEqual(["rule r", "trigger r"]);
  expect(await deletedAfter(world, 7 * 86_400)).toEqual([]);
});

test("a deleted receiver is kept for 30 days, for a sender whose batch is in doubt", async () => {
  await using world = await createWorld();
  await world.api.channels.put.mutate({ name: "IN", type: "receiver" });
  await deleteAll(world, "IN", ["channels"]);

  expect(await deletedAfter(world, 29 * 86_400)).toEqual(["channel IN"]);
  expect(await deletedAfter(world, 86_400)).toEqual([]);
});

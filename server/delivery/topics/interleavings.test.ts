import { expect, test, vi } from "vitest";
import { callsTo, publish, subscribe } from "../../../test/topics.ts";
import { createWorld, type World } from "../../../test/world.ts";
import { changeTenant } from "../../catalog/change-tenant.ts";
import { enqueueCopy } from "../../engine/messages/copies.ts";

async function worldWithTopic(env?: Record<string, string>): Promise<World> {
  const world = await createWorld({ env });
  await world.api.topics.put.mutate({ name: "events" });
  return world;
}

function stored({ services }: World, name: string) {
  return services.prisma.definition.findFirstOrThrow({ where: { name } });
}

test("a group that begins with a subscription's id does not wait for that subscription", async () => {
  await using world = await worldWithTopic();
  await subscribe(world, "paused", {}, { paused: true });
  await subscribe(world, "well");
  await publish(world, { body: "1", group: "High Street" });
  await world.runUntilIdle();
  await publish(world, { body: "2", group: `${(await stored(world, "paused")).id} High Street` });
  await world.runUntilIdle();
  expect(callsTo(world, "well")).toEqual(["1", "2"]);
});

test("a redrive copies a message only for the subscriptions that it had not reached", async () => {
  await using world = await worldWithTopic({ SIGNALBOX_LOG_LEVEL: "silent" });
  await world.queue("all");
  const subscriptions = Array.from({ length: 200 }, (_, at) => ({ name: `s${at}`, topic: "events", queue: "all" }));
  await world.rest("POST", "/v1/subscriptions", { subscriptions });
  await subscribe(world, "last", { conditions: ["priority > 0"] });
  // Only the last one has a condition, which for so large a body is tested in a thread.
  const threads = vi.spyOn(world.services.threads, "run").mockRejectedValue(new Error("The thread died."));
  const [id] = await publish(world, "x".repeat(100_000));
  for (const seconds of [1, 2]) await world.advance(seconds);
  expect([await world.depth("all"), await world.depth("SYSTEM.DEAD.LETTER")]).toEqual([200, 1]);

  threads.mockRestore();
  await world.rest("POST", `/v1/messages/${id}/redrive`, {});
  await world.runUntilIdle();
  expect([await world.depth("all"), callsTo(world, "last").length]).toEqual([200, 1]);
});

test("a copy that expired before its labels were tested is still tested after a redrive", async () => {
  await using world = await worldWithTopic();
  await subscribe(world, "invoices", { labels: ["invoice.*"] });
  const [id = ""] = await publish(world, { body: "1", label: "order.made" });
  await world.runUntilIdle();
  const { tenantId, manager, id: subscription } = await stored(world, "invoices");
  const topic = world.services.catalogs.cached(tenantId).get("queue", { name: "events", manager });
  const copy = { messageId: id.slice(4), priority: 3, size: 1, group: null, data: { undecided: true, expiresAt: 1 } };
  await world.services.committer.commit({
    ...{ tenantId, queueId: topic.id },
    apply: (ledger) => enqueueCopy(ledger, topic, subscription, copy),
  });
  await world.runUntilIdle();
  expect((await world.rest("POST", `/v1/messages/${id}/redrive`, {})).status).toBe(200);
  await world.runUntilIdle();
  expect(callsTo(world, "invoices")).toEqual([]);
});

test("a call that fails after its subscription was deleted leaves neither a retry nor a dead letter", async () => {
  await using world = await worldWithTopic();
  await subscribe(world, "retries", {}, { retry: { delaysSeconds: [3600] } });
  await subscribe(world, "gives-up", {}, { retry: { delaysSeconds: [] } });
  world.receiver.respond = () => "hold";
  await publish(world, "1");
  await world.receiver.received(2);
  for (const name of ["retries", "gives-up"]) await world.api.subscriptions.delete.mutate({ name });
  for (const { response } of world.receiver.requests) response.writeHead(500).end();
  await world.runUntilIdle();
  expect([await world.depth("events"), await world.depth("SYSTEM.DEAD.LETTER")]).toEqual([0, 0]);
});

test("webhooks that hang take turns, so one that has recovered is not kept waiting by the others", async () => {
  await using world = await worldWithTopic();
  // Those that hang share one call in flight.
  await changeTenant(world.services, "test", { name: "acme", quotas: { callsInFlight: 4 } });
  const retry = { delaysSeconds: Array(30).fill(1) };
  for (const name of ["a", "b", "recovers"]) await subscribe(world, name, {}, { retry });
  world.receiver.respond = ({ path }) => {
    const { length } = world.receiver.requests;
    if (length > 3 && path === "/recovers") return 200;
    if (length >= 3) world.clock.advance(120_000);
    return "hold";
  };
  await publish(world, "1");
  while (callsTo(world, "recovers").length < 2) await world.advance(60);
  expect(world.receiver.requests.findLastIndex(({ path }) => path === "/recovers")).toBeLessThan(12);
});

test("a webhook that hung and has a new URL does not wait for those that still hang", async () => {
  await using world = await worldWithTopic();
  await changeTenant(world.services, "test", { name: "acme", quotas: { callsInFlight: 4 } });
  await subscribe(world, "hangs", {}, { retry: { delaysSeconds: [1] } });
  await subscribe(world, "moves", {}, { retry: { delaysSeconds: [3600] } });
  world.receiver.respond = ({ path }) => (path === "/moved" ? 200 : "hold");
  await publish(world, "1");
  await world.receiver.received(2);
  world.clock.advance(15_000);
  await world.runUntilIdle();
  world.clock.advance(5000);
  while (world.receiver.requests.length < 3) await world.services.sweep.run();
  const hanging = await world.receiver.received(3);

  await world.api.subscriptions.patch.mutate({ name: "moves", webhook: { url: `${world.receiver.url}/moved` } });
  expect((await world.receiver.received(4)).path).toBe("/moved");
  hanging.response.end();
});

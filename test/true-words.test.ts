import { afterAll, beforeAll, expect, test } from "vitest";
import { actionOf } from "../components/messages/apply-fix.ts";
import { changeTenant } from "../server/catalog/change-tenant.ts";
import { peekAll } from "./recovery.ts";
import { createWorld, type World } from "./world.ts";

let world: World;
beforeAll(async () => {
  world = await createWorld();
});
afterAll(() => world[Symbol.asyncDispose]());

test("the tenant's refusals are over once the queue that refused has accepted, and not for another's", async () => {
  await world.queue("refusing");
  await world.queue("other");
  const over = async () => (await world.api.refusals.summary.query({})).tenant?.map((it) => it.acceptedSince);
  await world.rest("POST", "/v1/queues/refusing/messages?priority=high", "x");

  await world.put("other", "x");
  expect(await over()).toEqual([false]);
  await world.put("refusing", "x");
  expect(await over()).toEqual([true]);
});

test("a message behind a serialized queue's head is blocked in lists, in filters and on its page", async () => {
  await world.webhookTrigger({ queue: "serial", serialized: true, endpoint: { paused: true } });
  const [, id = ""] = await world.put("serial", "head", "behind");
  await world.runUntilIdle();
  const listed = async (state: "waiting" | "ready" | "blocked") =>
    (await peekAll(world, "serial", { state })).map((it) => `${it.body} ${it.state}`);

  expect(await listed("waiting")).toEqual(["behind blocked", "head parked"]);
  expect([await listed("ready"), await listed("blocked")]).toEqual([[], ["behind blocked"]]);
  expect(await world.api.browsing.get.query({ id })).toMatchObject({
    state: "blocked",
    places: [{ state: "blocked" }],
  });
  expect(await world.api.recovery.purge.mutate({ name: "serial", state: "blocked", dryRun: true })).toMatchObject({
    count: 1,
  });
});

test("a throttled endpoint is not called healthy", async () => {
  const name = "slow";
  await world.webhookTrigger({ queue: name, endpoint: { rateLimit: 0.01 } });
  await world.put(name, ...Array.from({ length: 40 }, () => "x"));
  await world.advance(10);

  expect(await world.api.endpoints.health.query({ name })).toMatchObject({ status: "throttled" });
  expect(JSON.stringify(await world.rest("GET", "/v1/metrics"))).toContain('slow\\",status=\\"throttled');
});

test("a quota is not saved over one that another operator has set meanwhile", async () => {
  const seen = { objects: 100_000, callsInFlight: 1000 };
  const change = (quotas: Partial<typeof seen>) => changeTenant(world.services, "test", { name: "acme", quotas, seen });
  await change({ objects: 5000 });

  await expect(change({ objects: 7000 })).rejects.toThrow('The quota "objects" has been changed to 5000');
  await change({ callsInFlight: 900 });
  expect((await world.services.catalogs.fresh(world.scope.tenantId)).tenant.quotas).toMatchObject({
    objects: 5000,
    callsInFlight: 900,
  });
});

test("a start, from a channel's page or a message's banner, does not undo a stop that it has not seen", async () => {
  const name = "TO.FAR";
  const { channels, tracing } = world.api;
  await world.queue("FAR", { type: "transmission" });
  await channels.put.mutate({ name, type: "sender", transmissionQueue: "FAR" });
  const { since } = await channels.stop.mutate({ name });
  const [id = ""] = await world.put("anywhere@FAR", "x");
  const [fix] = (await tracing.timeline.query({ id })).causes[0]?.fixes ?? [];
  world.clock.advance(1);
  await channels.start.mutate({ name });
  const again = await channels.stop.mutate({ name });

  await expect(channels.start.mutate({ name, since })).rejects.toThrow("has been stopped since you");
  await expect(fix && actionOf(fix)?.(world.api)).rejects.toThrow("has been stopped since you");
  expect((await channels.start.mutate({ name, since: again.since })).state).not.toBe("stopped");
});

test("a queue is not offered its own name for one that it names and that is missing", async () => {
  const { warnings } = await world.api.queues.put.mutate({ name: "archive", backoutQueue: "archiv" });
  expect(warnings).toEqual([{ field: "backoutQueue", message: 'There is no queue "archiv".' }]);
});

test("puts to a missing queue are over only once they have ceased for a while", async () => {
  const over = async () =>
    (await world.api.refusals.summary.query({})).tenant?.find(({ code }) => code === "not_found")?.acceptedSince;
  await world.queue("present");
  world.clock.advance(1);
  await world.rest("POST", "/v1/queues/absent/messages", "x");
  await world.put("present", "x");

  expect(await over()).toBe(false);
  world.clock.advance(15 * 60_000);
  expect(await over()).toBe(true);
});

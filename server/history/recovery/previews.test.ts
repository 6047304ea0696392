import { afterAll, beforeAll, expect, test } from "vitest";
import { DEAD, finishJob, numbered, peekBodies } from "../../../test/recovery.ts";
import type { TenantClient } from "../../../test/tenant-client.ts";
import { createWorld, type World } from "../../../test/world.ts";

let world: World;
/** The same tenant, through another process. */
let web: TenantClient;
beforeAll(async () => {
  world = await createWorld();
  web = await world.addProcess("web");
});
afterAll(() => world[Symbol.asyncDispose]());

test("a purge leaves what arrived after its count, at a higher priority or through another process", async () => {
  await world.webhookTrigger({ queue: "orders", conditions: ["false"] });
  await world.put("orders", ...numbered(5));
  const { count, preview } = await world.api.recovery.purge.mutate({ name: "orders", dryRun: true });
  await world.runUntilIdle();
  await world.ack("orders", ...(await world.receive("orders", { max: 1 })));
  await world.put("orders", { body: "urgent", priority: 9 });
  await web.put("orders", "from elsewhere");

  const { job } = await web.api.recovery.purge.mutate({ name: "orders", preview });

  expect(count).toBe(5);
  expect(job).toMatchObject({ status: "done", total: 5, done: 4, skipped: 0 });
  await world.runUntilIdle();
  expect(await peekBodies(world, "orders")).toEqual(["urgent", "from elsewhere"]);
});

test("a purge by state leaves a message that came into that state after the count", async () => {
  await world.queue("states");
  await world.put("states", { body: "later", delaySeconds: 5 }, "taken", "counted");
  const asked = { name: "states", state: "ready" } as const;
  const { count, preview } = await world.api.recovery.purge.mutate({ ...asked, dryRun: true });
  await world.ack("states", ...(await world.receive("states", { max: 1 })));
  await world.advance(6);

  const { job } = await world.api.recovery.purge.mutate({ ...asked, preview });

  expect([count, job?.done]).toEqual([2, 1]);
  expect(await peekBodies(world, "states")).toEqual(["later"]);
});

test("without a preview, a purge takes all that waits when it begins", async () => {
  await world.queue("unbound");
  await world.put("unbound", "early");
  await world.api.recovery.purge.mutate({ name: "unbound", dryRun: true });
  await world.put("unbound", "late");
  expect((await world.api.recovery.purge.mutate({ name: "unbound" })).job?.done).toBe(2);
});

test("a redrive and a replay take only what was counted", async () => {
  await world.queue("brief");
  const expire = async (body: string): Promise<void> => {
    await world.put("brief", { body, ttlSeconds: 1 });
    await world.advance(2);
  };
  await expire("counted");
  const redrive = { name: DEAD, origin: "brief" };
  const replay = { name: "brief", from: "2000-01-01T00:00:00Z" };
  const toRedrive = await world.api.recovery.redriveQueue.mutate({ ...redrive, dryRun: true });
  const toReplay = await world.api.recovery.replay.mutate({ ...replay, dryRun: true });
  await expire("late");

  const { job } = await world.api.recovery.replay.mutate({ ...replay, preview: toReplay.preview });
  await finishJob(world, job?.id);
  await world.api.recovery.redriveQueue.mutate({ ...redrive, preview: toRedrive.preview });

  expect(await peekBodies(world, "brief")).toEqual(["counted", "counted"]);
  expect(await peekBodies(world, DEAD, { origin: "brief" })).toEqual(["late"]);
});

test("an erasure leaves later messages, and does nothing if the counted ones have new copies", async () => {
  await world.queue("people");
  const keys = { correlationId: "customer-17" };
  await world.put("people", { body: "counted", ...keys });
  const first = await world.api.recovery.erase.mutate({ ...keys, dryRun: true });
  await world.drain("people");
  await world.api.recovery.replay.mutate({ name: "people", from: "2000-01-01T00:00:00Z" });

  await expect(world.api.recovery.erase.mutate({ ...keys, preview: first.preview })).rejects.toThrow("More copies");
  const { count, preview } = await world.api.recovery.erase.mutate({ ...keys, dryRun: true });
  await web.put("people", { body: "late", ...keys });

  expect([first.count, count]).toEqual([1, 2]);
  expect(await world.api.recovery.erase.mutate({ ...keys, preview })).toEqual({ count: 2, refusals: 0 });
  expect(await peekBodies(world, "people")).toEqual(["late"]);
});

test("a preview serves only the request and the tenant that it was made for", async () => {
  const other = await world.addTenant("other");
  for (const tenant of [world, other]) await tenant.queue("kept");
  await world.put("kept", { body: "x", label: "a" }, "y");
  const { preview = "" } = await world.api.recovery.purge.mutate({ name: "kept", label: "a", dryRun: true });

  const answers = [
    await world.rest("POST", "/v1/queues/kept/purge", { preview }),
    await world.rest("POST", "/v1/queues/kept/purge", { label: "a", preview: preview.slice(0, -4) }),
    await world.rest("POST", "/v1/queues/kept/purge", { label: "a", preview: "" }),
    await other.rest("POST", "/v1/queues/kept/purge", { label: "a", preview }),
  ];

  for (const answer of answers) expect(answer).toMatchObject({ status: 400, body: { field: "preview" } });
  expect(await world.depth("kept")).toBe(2);
});

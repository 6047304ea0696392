import { expect, test } from "vitest";
import { addManagers, putOn } from "../../../test/links.ts";
import type { TenantClient } from "../../../test/tenant-client.ts";
import { createWorld } from "../../../test/world.ts";
import { queuePermissions } from "../../identity/tenants/grants.ts";

/** HQ has "orders", "returns" and "done". On main, "far" stands for orders@HQ. No channel joins the two. */
async function furnish(tenant: TenantClient): Promise<void> {
  await addManagers(tenant, { HQ: null });
  for (const name of ["orders", "returns", "done"]) await tenant.queue(name, { manager: "HQ" });
  await tenant.queue("far", { type: "remote", remoteQueue: "orders", remoteManager: "HQ" });
  await tenant.api.rules.put.mutate({ name: "pass", action: { type: "forward", queues: ["done"] } });
}

test("a trigger watches QUEUE@MANAGER, acts on that manager, and is shown and exported as doing so", async () => {
  await using world = await createWorld();
  const { triggers, tracing, configuration } = world.api;
  await furnish(world);
  await world.queue("done");
  const id = await putOn(world, "HQ", "orders");
  const saved = await triggers.put.mutate({ name: "t", queue: "orders@HQ", serialized: true, rules: ["pass"] });
  await triggers.put.mutate({ name: "t", manager: "HQ", queue: "orders", processing: "peek" });
  await world.runUntilIdle();

  expect(saved).toMatchObject({ status: "active", watches: { queue: "orders", manager: "HQ" }, warnings: [] });
  expect([await world.depth("orders", "HQ"), await world.depth("done", "HQ"), await world.depth("done")]).toEqual([
    0, 1, 0,
  ]);
  expect((await triggers.list.query({ queue: "orders", manager: "HQ" })).triggers).toMatchObject([
    { manager: "HQ", serializedBy: "t@main" },
    { manager: "main", serializedBy: "t" },
  ]);
  expect((await tracing.timeline.query({ id })).events).toContainEqual(
    expect.objectContaining({ type: "sent", trigger: "t@main", manager: "HQ" }),
  );
  const { body: map } = await world.rest("GET", "/v1/map");
  const links = (map.edges as Record<string, string>[]).map(({ from, type, to }) => `${from} ${type} ${to}`);
  expect(links).toContain("queue:orders@HQ watches trigger:t@main");
  expect(links).toContain("trigger:t@main forwards queue:done@HQ");
  expect((await world.rest("DELETE", "/v1/queues/done?manager=HQ")).status).toBe(409);

  const { file } = await configuration.export.query({});
  const other = await world.addTenant("other");
  await other.api.configuration.import.mutate({ file });
  expect((await other.api.configuration.export.query({})).file).toBe(file);
  // They run in order of creation, although HQ sorts before main.
  expect(file.indexOf("queue: orders@HQ")).toBeLessThan(file.indexOf("processing: peek"));
});

test("a trigger goes where its remote queue is pointed, and waits while that leads nowhere", async () => {
  await using world = await createWorld();
  const { triggers, queues, browsing } = world.api;
  await furnish(world);
  await triggers.put.mutate({ name: "t", queue: "far", rules: ["pass"] });
  const depths = async () => {
    await world.runUntilIdle();
    return Promise.all(["orders", "returns", "done"].map((name) => world.depth(name, "HQ")));
  };
  const status = async () => JSON.stringify((await world.rest("GET", "/v1/status/trigger/t")).body);
  for (const name of ["orders", "returns"]) await putOn(world, "HQ", name);
  expect(await depths()).toEqual([0, 1, 1]);

  const queue = { name: "far", remoteQueue: "returns" };
  const shown = await browsing.previewChange.mutate({ queue });
  expect(shown.queues).toMatchObject([{ queue: "returns", manager: "HQ", sent: 1 }]);
  await queues.patch.mutate({ ...queue, preview: shown.preview });
  await putOn(world, "HQ", "orders");
  expect(await depths()).toEqual([1, 0, 2]);
  expect(await world.drain("orders", "HQ")).toHaveLength(1);

  await world.api.mqsc.run.mutate({ manager: "main", script: "ALTER QREMOTE('far') RQMNAME(PARTNER)" });
  await putOn(world, "HQ", "returns");
  expect(await depths()).toEqual([0, 1, 2]);
  expect(await status()).toContain("leads to returns@PARTNER");

  // A name for a manager is followed too.
  await world.queue("PARTNER", { type: "remote", remoteManager: "HQ" });
  expect(await depths()).toEqual([0, 0, 3]);

  expect((await world.rest("DELETE", "/v1/queues/far")).body.detail).toContain('the trigger "t" watches it');
  await queues.delete.mutate({ name: "far", force: true });
  await putOn(world, "HQ", "returns");
  expect(await depths()).toEqual([0, 1, 3]);
  expect(await triggers.get.query({ name: "t" })).toMatchObject({ status: "waiting" });
});

test("a name that leads to no local queue of the tenant's is refused with the reason", async () => {
  await using world = await createWorld();
  await furnish(world);
  await world.queue("abroad", { type: "remote", remoteQueue: "orders", remoteManager: "PARTNER" });
  await world.queue("there", { type: "remote", remoteQueue: "back", remoteManager: "HQ" });
  await world.queue("back", { manager: "HQ", type: "remote", remoteQueue: "there", remoteManager: "main" });

  for (const [queue, why] of Object.entries({
    "orders@PARTNER": '"PARTNER" is not one of this tenant\'s managers',
    abroad: '"abroad" leads to orders@PARTNER. "PARTNER" is not one of',
    "order@HQ": 'There is no queue "order" on the manager "HQ". Did you mean "orders"?',
    there: "is a remote queue that leads to no local queue",
  })) {
    const refusal = { code: "invalid_reference", field: "queue", detail: expect.stringContaining(why) };
    expect((await world.rest("PUT", "/v1/triggers/t", { queue })).body).toMatchObject(refusal);
    expect((await world.rest("GET", `/v1/queues/${queue}/watchable`)).body).toMatchObject({
      code: "not_found",
      detail: refusal.detail,
    });
  }
});

test("it takes permissions on the real queue to make, see or move such a trigger", async () => {
  await using world = await createWorld();
  await furnish(world);
  const allowed = (...names: string[]) => names.map((queues) => ({ queues, permissions: [...queuePermissions] }));
  const outsider = await world.withToken(allowed("far"));
  const owner = await world.withToken([
    ...allowed("far", "orders@HQ"),
    { queues: "returns@HQ", permissions: ["send"] },
  ]);

  expect((await outsider.rest("PUT", "/v1/triggers/t", { queue: "far" })).status).toBe(403);
  await owner.api.triggers.put.mutate({ name: "t", queue: "far" });
  for (const method of ["GET", "DELETE"]) expect((await outsider.rest(method, "/v1/triggers/t")).status).toBe(403);
  expect((await outsider.api.triggers.list.query({})).triggers).toEqual([]);

  expect((await owner.rest("PATCH", "/v1/queues/far", { remoteQueue: "returns" })).body).toMatchObject({
    code: "forbidden",
    detail: expect.stringMatching(/would move a trigger.*on the queue "returns"/),
  });
  expect((await owner.api.triggers.get.query({ name: "t" })).watches.queue).toBe("orders");
});

import { expect, test } from "vitest";
import { CuttingProxy } from "../../../test/cutting-proxy.ts";
import { addManagers, handMade, link, pair, putOn, settle } from "../../../test/links.ts";
import { DEAD } from "../../../test/recovery.ts";
import type { TenantClient } from "../../../test/tenant-client.ts";
import { createWorld } from "../../../test/world.ts";

async function headOffice(tenant: TenantClient) {
  await addManagers(tenant, { HQ: null });
  await tenant.queue("orders", { manager: "HQ" });
  return tenant;
}

test("a message crosses to another installation with its bytes and properties, under a new id", async () => {
  await using near = await createWorld();
  await using far = await createWorld({ clock: near.clock });
  await pair([near, "main"], [await headOffice(far), "HQ"]);
  const properties = {
    label: "café",
    priority: 7,
    group: "g",
    correlationId: "c",
    appSpecific: 5,
    headers: { a: "b" },
  };
  const big = Buffer.alloc(4 * 1024 * 1024, 0xfe);

  const [id] = await near.put("orders@HQ", { bodyBase64: "/wD+", replyTo: "answers", ttlSeconds: 60, ...properties });
  await near.rest("POST", "/v1/queues/orders@HQ/messages", big);
  await settle(near, far);

  const [first, second] = await far.drain("orders", "HQ");
  expect(first).toMatchObject({
    ...properties,
    bodyBase64: "/wD+",
    replyTo: "answers@main",
    source: "main",
    originId: id,
  });
  expect(first?.id).not.toBe(id);
  expect(first?.expiresAt).toBe(new Date(near.clock.now() + 60_000).toISOString());
  expect(Buffer.from(second?.bodyBase64 ?? "", "base64").equals(big)).toBe(true);
});

test("a batch in doubt crosses once, despite expiry, a higher priority, and both ends being made again", async () => {
  await using world = await createWorld();
  const far = await headOffice(await world.addTenant("far"));
  await far.queue("orders", { manager: "HQ", order: "fifo" });
  await using proxy = await CuttingProxy.start(Number(new URL(world.url).port));
  const options = { url: proxy.url, shortRetryInterval: 600 };
  const { sender, receiver } = await pair([world, "main"], [far, "HQ"], options);

  proxy.cut = () => "answer";
  await world.put("orders@HQ", { body: "one", ttlSeconds: 10 }, "two");
  await world.runUntilIdle();
  const first = await far.drain("orders", "HQ");
  await world.put("orders@HQ", { body: "urgent", priority: 9 });
  await world.advance(20);
  expect(await world.api.channels.get.query(sender)).toMatchObject({ state: "retrying", inDoubt: true, depth: 3 });

  proxy.cut = () => undefined;
  await world.api.channels.delete.mutate(sender);
  await far.api.channels.delete.mutate(receiver);
  await pair([world, "main"], [far, "HQ"], options);
  await world.runUntilIdle();

  expect([...first, ...(await far.drain("orders", "HQ"))].map(({ body }) => body)).toEqual(["one", "two", "urgent"]);
  expect([await world.depth("HQ"), await world.depth(DEAD)]).toEqual([0, 0]);
});

test("a message that is purged while in doubt is not sent again, and the rest of its group is", async () => {
  await using world = await createWorld();
  const far = await headOffice(await world.addTenant("far"));
  await using proxy = await CuttingProxy.start(Number(new URL(world.url).port));
  proxy.cut = () => "request";
  await pair([world, "main"], [far, "HQ"], { url: proxy.url });
  await world.put("orders@HQ", ...["one", "two", "three"].map((body) => ({ body, label: body, group: "g" })));
  await world.runUntilIdle();

  await world.api.recovery.purge.mutate({ name: "HQ", label: "one" });
  await world.put("orders@HQ", { body: "four", group: "g" });
  proxy.cut = () => undefined;
  await world.advance(5);

  expect((await far.drain("orders", "HQ")).map(({ body }) => body)).toEqual(["two", "three", "four"]);
  expect(await world.depth("HQ")).toBe(0);
});

test("a batch in doubt goes to a different receiver only when someone says so", async () => {
  await using world = await createWorld();
  const [old, successor] = [
    await headOffice(await world.addTenant("old")),
    await headOffice(await world.addTenant("new")),
  ];
  await using proxy = await CuttingProxy.start(Number(new URL(world.url).port));
  proxy.cut = () => "request";
  const { sender } = await pair([world, "main"], [old, "HQ"], { url: proxy.url });
  await world.put("orders@HQ", "one", "two");
  await world.runUntilIdle();

  await pair([world, "main"], [successor, "HQ"]);
  await world.runUntilIdle();
  expect((await world.api.channels.get.query(sender)).lastError).toContain("paired with before");
  await world.api.channels.start.mutate({ ...sender, resend: true });
  await world.runUntilIdle();

  expect([await old.depth("orders", "HQ"), await successor.depth("orders", "HQ")]).toEqual([0, 2]);
});

test("a credential reaches only its queues, by any name, and nothing once it is revoked", async () => {
  await using world = await createWorld();
  const far = await headOffice(await world.addTenant("far"));
  await far.queue("payroll", { manager: "HQ" });
  await far.queue("orders.alias", { manager: "HQ", type: "alias", target: "payroll" });
  await far.queue("orders.remote", { manager: "HQ", type: "remote", remoteQueue: "orders", remoteManager: "main" });
  await far.queue("orders", { type: "alias", target: "secrets" });
  await far.queue("secrets");
  await link(far, "HQ", "main");
  await addManagers(world, { main: "payroll@HQ" });
  const { sender, receiver, issued } = await pair([world, "main"], [far, "HQ"], { queues: ["orders*"] });

  for (const queue of ["payroll", "orders.alias", "orders.remote"]) await world.put(`${queue}@HQ`, queue);
  await world.put("orders@HQ", { body: "reply", replyTo: "payroll@HQ" }, { body: "traced", trace: true });
  await world.runUntilIdle();

  expect([await far.depth("payroll", "HQ"), await far.depth("secrets")]).toEqual([0, 0]);
  expect(await far.drain("orders", "HQ")).toMatchObject([{ body: "traced" }]);
  const letters = await far.drain(DEAD, "HQ");
  expect(letters.map(({ deadLetter }) => deadLetter?.detail)).toEqual(
    Array(5).fill(expect.stringContaining("does not list")),
  );

  await far.api.channels.revokeCredential.mutate({ ...receiver, id: issued.id });
  await world.put("orders@HQ", "late");
  await world.runUntilIdle();
  expect(await world.api.channels.get.query(sender)).toMatchObject({
    lastError: expect.stringContaining("revoked"),
    depth: 1,
  });
  const { rows } = await world.services.pool.query("select d::text from definition d");
  expect(JSON.stringify([rows, await far.api.channels.get.query(receiver)])).not.toContain(issued.credential);
});

test("a report on a message that did not cross is refused, and commands do not cross", async () => {
  await using world = await createWorld();
  const far = await headOffice(await world.addTenant("far"));
  await addManagers(world, { main: "reports" });
  await world.queue("private");
  const { sender, issued } = await pair([far, "HQ"], [world, "main"]);
  const id = await putOn(world, "main", "private", { trace: true });
  const transfer = (batch: Buffer) =>
    world.rest("POST", "/transfer/v1", batch, { authorization: `Bearer ${issued.credential}` });
  const report = {
    event: "received",
    messageId: id,
    source: "main",
    targetQueue: "x@HQ",
    manager: "HQ",
    nextHop: null,
  };
  const body = JSON.stringify({ ...report, hops: 1, time: "2027-01-01T00:00:00.000Z" });
  const command = { program: "rm", args: [], timeoutSeconds: 1, retryDelaysSeconds: [] };

  await transfer(handMade(sender.name, 1, { to: "reports@main", class: "report", tickets: ["AAAA"] }, body));
  await transfer(handMade(sender.name, 2, { to: "private@main", class: "trigger" }, "{}"));
  const plain = handMade(sender.name, 3, { to: "reports@main", command }, "plain");
  const answers = [await transfer(plain), await transfer(plain)];

  expect(answers.map((answer) => answer.body.last)).toEqual([3, 3]);
  expect((await world.api.tracing.timeline.query({ id })).route).toEqual([]);
  const reports = await world.drain("reports");
  expect(reports).toMatchObject([{ body: "plain", class: "normal" }]);
  expect(reports[0]?.command).toBeUndefined();
  expect(await world.drain(DEAD)).toMatchObject([
    { class: "normal", deadLetter: { detail: expect.stringContaining("not traced to its sender") } },
    { class: "normal", deadLetter: { detail: expect.stringContaining("class") } },
  ]);
  expect((await transfer(plain.subarray(0, -1))).status).toBe(400);
  expect((await transfer(handMade("OTHER", 4, {}, ""))).body.detail).toContain("the same name");
  expect((await world.rest("POST", "/transfer/v1", plain)).status).toBe(401);
});

test("a channel's URL on a network that is not allowed is refused, and that server sees nothing", async () => {
  await using world = await createWorld({ env: { SIGNALBOX_ALLOW_NETWORKS: "" } });
  const far = await headOffice(await world.addTenant("far"));
  const { sender } = await pair([world, "main"], [far, "HQ"], { url: world.receiver.url });

  await world.put("orders@HQ", "one");
  await world.runUntilIdle();

  expect((await world.api.channels.get.query(sender)).lastError).toContain("SIGNALBOX_ALLOW_NETWORKS");
  expect((await world.api.channels.ping.mutate(sender)).detail).toContain("SIGNALBOX_ALLOW_NETWORKS");
  expect(world.receiver.connections).toBe(0);
});

import { expect, test } from "vitest";
import { everyRow } from "../../../test/every-row.ts";
import { addManagers, link, settle } from "../../../test/links.ts";
import { createWorld, type World } from "../../../test/world.ts";
import { enforceRetention } from "../../engine/retention/retention.ts";

const message = { body: '{"name":"private"}', label: "private", group: "private é", correlationId: "private é" };

async function callInbox(world: World): Promise<void> {
  const endpoint = await world.api.inbox.url.query({ failFirst: 1 });
  await world.webhookTrigger({ queue: "orders", endpoint });
}

async function inboxBodies(world: World): Promise<string[]> {
  const { requests } = await world.api.inbox.requests.query({ name: "orders" });
  return requests.map(({ bodyBase64 }) => atob(bodyBase64));
}

test("a message that went everywhere is in no table after its erasure, and the inbox keeps the others", async () => {
  await using world = await createWorld();
  await addManagers(world, { FAR: null });
  await link(world, "main", "FAR");
  await world.queue("there", { manager: "FAR" });
  await Promise.all([world.queue("orders", { journal: true }), world.queue("start"), world.queue("LISTEN.laptop")]);
  await world.api.endpoints.put.mutate({ name: "laptop", url: world.receiver.url, listen: true });
  await callInbox(world);
  const name = `\${json.name}`;
  const actions = {
    built: { type: "webhook", endpoint: "orders", path: `/${name}`, headers: { "signalbox-message-id": name } },
    held: { type: "webhook", endpoint: "laptop" },
    far: { type: "forward", queues: ["there@FAR"] },
    run: { type: "command", initiationQueue: "start", program: "true", args: [name] },
  };
  for (const [rule, action] of Object.entries(actions)) await world.rest("PUT", `/v1/rules/${rule}`, { action });
  await world.api.triggers.patch.mutate({ name: "orders", rules: ["orders", ...Object.keys(actions)] });
  const [id] = await world.put("orders", { ...message, trace: true }, '{"name":"kept"}');
  await world.advance(10);
  await settle(world);
  expect(await inboxBodies(world)).toContain(message.body);
  expect(await world.depth("LISTEN.laptop")).toBe(2);

  await world.api.recovery.erase.mutate({ id });

  expect((await everyRow(world)).split("\n").filter((row) => row.includes("private"))).toEqual([]);
  expect(new Set(await inboxBodies(world))).toEqual(new Set(['{"name":"kept"}']));
  expect(await world.depth("LISTEN.laptop")).toBe(1);
});

test.each(["id", "group", "correlationId"] as const)(
  "erasing by %s reaches the inbox's copy of a message whose retention has ended",
  async (key) => {
    await using world = await createWorld();
    await world.queue("orders", { retentionSeconds: 60 });
    await callInbox(world);
    const [id] = await world.put("orders", message);
    await world.advance(10);
    await world.advance(600);
    await enforceRetention(world.services);
    expect((await world.rest("GET", `/v1/messages/${id}`)).status).toBe(404);
    expect(await inboxBodies(world)).toHaveLength(2);

    await world.api.recovery.erase.mutate({ [key]: { ...message, id }[key] });

    expect(await everyRow(world)).not.toContain("private");
  },
);

test("a call that reaches the inbox after the erasure leaves nothing there", async () => {
  await using world = await createWorld();
  await callInbox(world);
  const blocker = await world.services.pool.connect();
  await blocker.query("begin; lock table inbox");
  const [id] = await world.put("orders", message);
  const waiting = "select from pg_locks where relation = 'inbox'::regclass and not granted";
  await expect.poll(async () => (await world.services.pool.query(waiting)).rowCount).toBe(1);

  await world.api.recovery.erase.mutate({ id }).finally(() => blocker.query("commit").then(() => blocker.release()));
  await world.runUntilIdle();

  expect(await everyRow(world)).not.toContain("private");
});

import { afterAll, beforeAll, expect, test } from "vitest";
import { createWorld, type World } from "../../../test/world.ts";

let world: World;
let tenants = 0;
beforeAll(async () => {
  world = await createWorld();
});
afterAll(() => world[Symbol.asyncDispose]());

test.each([
  ["sources: [{name: u, queue: q, provider: github}]", 'the source "u" puts to it'],
  ["queues: [{name: u, type: alias, target: q}]", 'the queue "u" stands for it'],
  ["queues: [{name: u, manager: FAR, type: remote, remoteQueue: q, remoteManager: main}]", '"u" on FAR stands for it'],
  ["rules: [{name: u, action: {type: forward, queues: [q]}}]", 'the rule "u" forwards to it'],
  ["queues: [{name: u, backoutQueue: q}]", 'the queue "u" backs messages out to it'],
  ["channels: [{name: u, type: sender, transmissionQueue: q}]", 'the channel "u" empties it'],
  ["queues: [{name: u, triggering: {type: first, initiationQueue: q}}]", "puts its trigger messages on it"],
  ["managers: [{name: main, deadLetterQueue: q}]", 'the manager "main" keeps its dead letters on it'],
])("a queue is deleted only by force, given %s", async (user, named) => {
  const tenant = await world.addTenant(`tenant-${++tenants}`);
  await tenant.api.managers.put.mutate({ name: "FAR" });
  await tenant.queue("q");
  await tenant.api.configuration.import.mutate({ file: `version: 1\n${user}` });

  expect(await tenant.rest("DELETE", "/v1/queues/q")).toMatchObject({
    status: 409,
    body: { code: "in_use", detail: expect.stringContaining(named) },
  });
  expect((await tenant.rest("DELETE", "/v1/queues/q?force=true")).body).toEqual({ deleted: true });
});

test("triggers hold up no deletion, and nothing holds up MQSC", async () => {
  await world.webhookTrigger({ queue: "watched" });
  await world.queue("TARGET");
  await world.queue("alias", { type: "alias", target: "TARGET" });

  expect(await world.api.queues.delete.mutate({ name: "watched" })).toEqual({ deleted: true });
  expect((await world.api.mqsc.run.mutate({ script: "DELETE QLOCAL(TARGET)" })).results[0]?.outcome).toBe("deleted");
});

test("force is bound to the users and dead letters that the dry run showed, and never takes messages", async () => {
  const name = "orders";
  const look = () => world.api.queues.delete.mutate({ name, dryRun: true });
  const force = (preview?: string) => world.api.queues.delete.mutate({ name, force: true, preview });
  await world.queue(name);
  await world.queue("first", { type: "alias", target: name });
  const one = await look();
  await world.queue("second", { backoutQueue: name });
  await expect(force(one.preview)).rejects.toThrow('What uses "orders" has changed');

  const two = await look();
  await world.put(name, { body: "x", ttlSeconds: 1 });
  await expect(look()).rejects.toThrow("still holds 1 message");
  await expect(force()).rejects.toThrow("still holds 1 message");
  await world.advance(2);
  await expect(force(two.preview)).rejects.toThrow("More dead letters");
  await expect(world.api.queues.delete.mutate({ name })).rejects.toThrow("1 dead letter came from it");

  const { preview, ...three } = await look();
  expect(three).toMatchObject({
    deleted: false,
    usage: { users: [{ name: "first" }, { name: "second" }], deadLetters: 1 },
  });
  expect(await force(preview)).toEqual({ deleted: true });
});

test("a token is told how many users it may not see, and not their names", async () => {
  await world.queue("mine");
  await world.queue("payroll", { backoutQueue: "mine" });
  const narrow = await world.withToken([{ queues: "mine", permissions: ["manage", "peek"] }]);

  const { body } = await narrow.rest("DELETE", "/v1/queues/mine");

  expect(body.detail).toContain("1 other object uses it");
  expect(JSON.stringify([body, (await narrow.rest("DELETE", "/v1/queues/mine?dryRun=true")).body])).not.toContain(
    "payroll",
  );
});

test("a process, a receiver and a manager that are in use need force too", async () => {
  const tenant = await world.addTenant("kinds");
  const file = `version: 1
managers: [{name: FAR}, {name: EMPTY}]
processes: [{name: work, program: /bin/true}]
queues:
  - {name: jobs, triggering: {type: first, process: work}}
  - {name: away, type: remote, remoteQueue: x, remoteManager: EMPTY}
channels: [{name: link, type: sender, transmissionQueue: FAR}, {name: link, manager: FAR, type: receiver}]`;
  await tenant.api.configuration.import.mutate({ file });

  for (const [path, named] of [
    ["/v1/processes/work?", 'the queue "jobs" starts it'],
    ["/v1/channels/link?manager=FAR&", 'the channel "link" delivers to it'],
    ["/v1/managers/EMPTY?", 'the queue "away" sends to a queue on it'],
  ] as const) {
    expect((await tenant.rest("DELETE", path)).body.detail).toContain(named);
    expect((await tenant.rest("DELETE", `${path}force=true`)).status).toBe(200);
  }
});

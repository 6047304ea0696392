import { expect, test } from "vitest";
import { storedText } from "../../../test/recovery.ts";
import { createWorld } from "../../../test/world.ts";

test("every edit is a version, and a rollback saves an earlier one as the newest", async () => {
  await using world = await createWorld();
  await world.webhookTrigger({ queue: "orders", conditions: ["json > 1"] });
  await world.api.rules.patch.mutate({ name: "orders", conditions: ["false"] });

  const back = await world.rest("POST", "/v1/rules/orders/rollback", { version: 1 });
  await world.put("orders", "2");
  await world.runUntilIdle();
  const first = await world.rest("GET", "/v1/rules/orders/versions?limit=2");
  const second = await world.api.rules.versions.query({ name: "orders", cursor: first.body.nextCursor });

  expect(back.body).toMatchObject({ version: 3, conditions: ["json > 1"] });
  expect(world.receiver.bodies).toEqual(["2"]);
  expect(first.body.versions).toMatchObject([{ version: 3 }, { version: 2, conditions: ["false"], author: "test" }]);
  expect(second).toMatchObject({ versions: [{ version: 1 }], nextCursor: null });
  expect((await world.rest("POST", "/v1/rules/orders/rollback", { version: 9 })).status).toBe(404);
});

test("checking a draft gives every fault with its field and offset", async () => {
  await using world = await createWorld();

  const { body } = await world.rest("POST", "/v1/rules/check", {
    conditions: ["json.a = 1", "true", "1 < lable"],
    action: { type: "command", initiationQueue: "q", program: "p", args: ["fine", `-\${nope}`], body: `[\${json` },
  });
  const missing = await world.api.rules.check.mutate({ action: { type: "webhook", endpoint: "shop" } });

  expect(body.errors).toMatchObject([
    { field: "conditions.0", offset: 7 },
    { field: "conditions.2", offset: 4 },
    { field: "action.body", offset: 1 },
    { field: "action.args.1", offset: 3 },
  ]);
  expect(missing.errors).toMatchObject([{ field: "action.endpoint" }]);
  expect((await world.rest("GET", "/v1/vocabulary")).body.variables).toContainEqual(
    expect.objectContaining({ name: "json" }),
  );
});

test("a dry run over the last messages shows what would change, and changes nothing", async () => {
  await using world = await createWorld();
  await world.webhookTrigger({ queue: "orders", conditions: ["json.total > 100"] });
  for (const total of [999, 500, 150, 50, 5]) {
    await world.put("orders", JSON.stringify({ total }));
    await world.runUntilIdle();
  }
  const before = await storedText(world);

  const { body } = await world.rest("POST", "/v1/rules/dry-run", {
    name: "orders",
    conditions: ["json.total > 10", "json.total < 200"],
    action: { type: "webhook", endpoint: "orders", body: `{"double": \${json.total * 2}}` },
    queue: "orders",
    last: 4,
  });

  expect(body).toMatchObject({
    matched: 2,
    changed: 3,
    savedVersion: 1,
    results: [
      {
        state: "unmatched",
        change: "none",
        conditions: [{ result: "false", values: [{ expression: "json.total", value: "5" }] }, { result: "notReached" }],
      },
      { change: "nowMatches", action: { body: '{"double": 100}', targets: ["orders"] } },
      { state: "consumed", change: "action", saved: { verdict: "match" } },
      { change: "noLongerMatches" },
    ],
  });
  expect(await storedText(world)).toBe(before);
  expect(world.receiver.requests).toHaveLength(3);
});

test("a dry run takes a pasted sample or one message, but none that the token may not peek", async () => {
  await using world = await createWorld();
  await world.queue("orders");
  const [messageId] = await world.put("orders", "{}");
  const narrow = await world.withToken([{ queues: "other", permissions: ["peek"] }]);
  const action = { type: "forward" as const, queues: ["q"], label: `\${json.name}` };

  const pasted = await world.api.rules.dryRun.mutate({
    conditions: ['headers["x-kind"] == "a"'],
    action,
    sample: { body: '{"name":"Zoë"}', headers: { "X-Kind": "a" } },
  });
  const stored = await world.api.rules.dryRun.mutate({ action, messageId });

  expect(pasted.results).toMatchObject([{ verdict: "match", action: { label: "Zoë" } }]);
  expect(stored.results).toMatchObject([
    { id: messageId, verdict: "error", error: expect.stringContaining("json.name") },
  ]);
  expect((await narrow.rest("POST", "/v1/rules/dry-run", { messageId })).status).toBe(404);
  expect((await narrow.rest("POST", "/v1/rules/dry-run", { queue: "orders" })).status).toBe(403);
  expect((await world.rest("POST", "/v1/rules/dry-run", { action })).status).toBe(400);
});

test("a sample takes its queue's default priority, as a put would", async () => {
  await using world = await createWorld();
  await world.queue("urgent", { defaultPriority: 8 });
  await world.queue("slow", { type: "alias", target: "urgent", defaultPriority: 1 });
  const tried = (queue: string, condition: string) =>
    world.api.rules.dryRun.mutate({ conditions: [condition], queue, sample: { body: "" } });

  expect((await tried("urgent", "priority == 8")).matched).toBe(1);
  expect((await tried("slow", "priority == 1")).matched).toBe(1);
});

test("a dry run names the trigger on the message's own manager", async () => {
  await using world = await createWorld();
  await world.api.rules.put.mutate({ name: "copy", action: { type: "forward", queues: ["q"], label: `\${trigger}` } });
  const labels = [];
  for (const manager of ["main", "EDGE"]) {
    await world.api.managers.put.mutate({ name: manager });
    await world.queue("orders", { manager });
    await world.api.triggers.put.mutate({ name: `on-${manager}`, manager, queue: "orders", rules: ["copy"] });
  }

  for (const manager of ["main", "EDGE"]) {
    const tried = await world.api.rules.dryRun.mutate({ name: "copy", queue: "orders", manager, sample: { body: "" } });
    labels.push(tried.results[0]?.action?.label);
  }

  expect(labels).toEqual(["on-main", "on-EDGE"]);
});

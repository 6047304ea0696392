import { expect, test } from "vitest";
import { putOn } from "../../../test/links.ts";
import type { TenantClient } from "../../../test/tenant-client.ts";
import { createWorld } from "../../../test/world.ts";

const timeline = (tenant: TenantClient, id = "") => tenant.api.tracing.timeline.query({ id });

test("a verdict shows the values that the rule's version of that time saw", async () => {
  await using world = await createWorld();
  await world.webhookTrigger({ queue: "orders", conditions: ["json.total > 100", "json.paid"], unmatched: "discard" });
  const [small, unpaid] = await world.put("orders", '{"total":7}', '{"total":700}');
  await world.runUntilIdle();
  await world.api.rules.patch.mutate({ name: "orders", conditions: [] });

  const { body } = await world.rest("GET", `/v1/messages/${small}/timeline`);

  expect((await world.rest("GET", `/v1/messages/${small}/timeline?body=false`)).body.message).toEqual({
    ...body.message,
    body: undefined,
  });
  expect(body.events).toMatchObject([
    { type: "arrived", cause: "put", queue: "orders", manager: "main", messageId: small },
    {
      type: "verdict",
      version: 1,
      summary: 'The rule "orders" did not match: json.total > 100 was false (json.total was 7).',
      conditions: [{ result: "false" }, { result: "notReached" }],
    },
    { type: "discarded" },
  ]);
  expect((await timeline(world, unpaid)).events[1]).toMatchObject({
    conditions: [{ result: "true" }, { result: "absent" }],
  });
});

test("attempts show what was sent and answered, then the next try, then the dead letter", async () => {
  await using world = await createWorld();
  await world.webhookTrigger({ queue: "orders", serialized: true, endpoint: { retry: { delaysSeconds: [10] } } });
  world.receiver.answer({ status: 500, body: "out of stock" }, 500);
  const [first, second] = await world.put("orders", "one", "two");
  await world.runUntilIdle();

  const { events, waiting } = await timeline(world, first);
  expect(events.at(-1)).toMatchObject({
    status: 500,
    response: "out of stock",
    request: { body: "one" },
    retryAt: waiting[0]?.until,
  });
  expect(waiting).toMatchObject([{ cause: "retry" }]);
  expect((await timeline(world, second)).waiting).toMatchObject([{ cause: "serialized" }]);

  await world.advance(20);
  const later = await timeline(world, first);
  expect(later.events.map(({ type }) => type).join()).toBe("arrived,verdict,attempt,attempt,deadLettered,arrived");
  expect(later.waiting).toMatchObject([{ cause: "deadLetter", queue: "SYSTEM.DEAD.LETTER" }]);
});

test("a message that waits says why", async () => {
  await using world = await createWorld();
  await world.queue("plain");
  await world.webhookTrigger({ queue: "hooks", conditions: ['text == "go"'], endpoint: { paused: true } });
  const grouped = { body: "", group: "g" };
  const ids = await world.put("plain", grouped, grouped, { body: "", delaySeconds: 60 }, "ready");
  ids.push(...(await world.put("hooks", "go", "stay")));
  await world.receive("plain", { max: 1 });
  await world.runUntilIdle();

  const causes = await Promise.all(ids.map(async (id) => (await timeline(world, id)).waiting[0]?.cause));

  expect(causes).toEqual(["leased", "group", "delayed", "reader", "endpoint", "unmatched"]);
});

test("a forward is followed both ways, and a token sees only the queues that it may peek", async () => {
  await using world = await createWorld();
  for (const name of ["orders", "payroll"]) await world.queue(name);
  await world.api.rules.put.mutate({
    name: "copy",
    action: { type: "forward", queues: ["payroll"], label: "changed" },
  });
  await world.api.triggers.put.mutate({ name: "copy", queue: "orders", rules: ["copy"] });
  const id = await putOn(world, "main", "orders");
  await world.runUntilIdle();
  const [child] = await world.receive("payroll");

  expect(await timeline(world, id)).toMatchObject({
    related: [{ id: child?.id, direction: "descendant", relation: "forward" }],
    waiting: [{ queue: "payroll", cause: "leased" }],
  });
  expect((await timeline(world, child?.id)).events[0]).toMatchObject({ messageId: id, cause: "put" });

  const narrow = await world.withToken([{ queues: "orders", permissions: ["peek"] }]);
  const seen = JSON.stringify(await timeline(narrow, id));
  for (const hidden of ["payroll", "changed", child?.id]) expect(seen).not.toContain(hidden);
  expect((await narrow.rest("GET", `/v1/messages/${child?.id}/timeline`)).status).toBe(404);
  expect((await (await world.addTenant("other")).rest("GET", `/v1/messages/${id}/timeline`)).status).toBe(404);
});

test("a timeline goes on through a dead letter, its redrive and the reply", async () => {
  await using world = await createWorld();
  await world.queue("answers");
  await world.webhookTrigger({ queue: "orders", endpoint: { retry: { delaysSeconds: [] } } });
  await world.api.rules.put.mutate({ name: "orders", action: { type: "webhook", endpoint: "orders", reply: true } });
  world.receiver.answer(500, { status: 200, body: "done" });
  const id = await putOn(world, "main", "orders", { replyTo: "answers" });
  await world.runUntilIdle();

  await world.api.recovery.redrive.mutate({ id });
  await world.runUntilIdle();

  const [reply] = await world.receive("answers");
  const story = (await timeline(world, reply?.id)).events.map(({ type, queue }) => `${type} ${queue}`);
  expect(story.slice(3)).toEqual([
    ...["deadLettered orders", "arrived SYSTEM.DEAD.LETTER", "redriven SYSTEM.DEAD.LETTER", "arrived orders"],
    ...["verdict orders", "attempt orders", "sent orders", "consumed orders", "arrived answers", "received answers"],
  ]);
});

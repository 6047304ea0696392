import { expect, onTestFinished, test, vi } from "vitest";
import { numbered, peekAll } from "../../../test/recovery.ts";
import { createWorld } from "../../../test/world.ts";
import { Budget } from "../../expressions/budget.ts";

const XML = { "content-type": "application/xml" };
const COSTLY = "json.all(a, json.all(b, a + b >= 0))";

function order(total: number): string {
  return `<order><total>${total}</total>${"<line>a pencil</line>".repeat(10_000)}</order>`;
}

/** Counts the evaluations on the event loop: a worker thread has modules of its own, which no spy reaches. */
function evaluationsOnLoop(): () => number {
  const budgets = new Set<Budget>();
  const { spend } = Budget.prototype;
  Budget.prototype.spend = function (this: Budget, steps: number) {
    budgets.add(this);
    spend.call(this, steps);
  };
  onTestFinished(() => {
    Budget.prototype.spend = spend;
  });
  return () => budgets.size;
}

test("searches, dry runs and timelines look into large bodies off the event loop", async () => {
  await using world = await createWorld();
  const condition = "int(xml.order.total) > 100";
  await world.queue("orders");
  const action = { type: "webhook" as const, endpoint: "orders", body: "${string(xml.order.total)}" };
  await world.webhookTrigger({ queue: "orders" });
  await world.api.rules.put.mutate({ name: "orders", conditions: [condition], action });
  const ids: string[] = [];
  for (const total of [50, 250])
    ids.push((await world.rest("POST", "/v1/queues/orders/messages", order(total), XML)).body.id);
  await world.runUntilIdle();
  const onLoop = evaluationsOnLoop();

  const found = await peekAll(world, "orders", { state: "any", filter: condition });
  const tried = await world.api.rules.dryRun.mutate({ name: "orders", queue: "orders" });
  const [missed, matched] = await Promise.all(
    ids.map(async (id) => (await world.rest("GET", `/v1/messages/${id}/timeline`)).body.events),
  );

  expect(found.map(({ body }) => body === order(250))).toEqual([true]);
  expect(tried.results).toMatchObject([{ verdict: "match", action: { body: '"250"' } }, { verdict: "noMatch" }]);
  expect(missed).toContainEqual(expect.objectContaining({ summary: expect.stringContaining('was "50"') }));
  expect(matched).toContainEqual(expect.objectContaining({ request: expect.objectContaining({ body: '"250"' }) }));
  expect(onLoop()).toBe(0);
});

test("a cheap filter on a small body needs no thread, and a costly one soon moves to one", async () => {
  await using world = await createWorld();
  await world.queue("lists");
  const run = vi.spyOn(world.services.threads, "run");
  const list = JSON.stringify(numbered(400).map(Number));
  await world.put("lists", list);
  expect(await peekAll(world, "lists", { filter: "json[1] == 1" })).toHaveLength(1);
  expect(run).not.toHaveBeenCalled();

  await world.put("lists", ...numbered(39).map(() => list));
  const onLoop = evaluationsOnLoop();

  expect(await peekAll(world, "lists", { filter: COSTLY })).toHaveLength(40);
  expect(onLoop()).toBeLessThan(20);
});

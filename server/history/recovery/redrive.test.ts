import { expect, test } from "vitest";
import { DEAD, peekAll, peekBodies } from "../../../test/recovery.ts";
import { createWorld, type World } from "../../../test/world.ts";

const once = { retry: { delaysSeconds: [] } };

/** Two webhooks, `good` and `bad`, of which the second fails its first call. */
async function twoActions(world: World, processing: "peek" | "retrieve" | "transactional") {
  await world.webhookTrigger({ queue: "orders", name: "good", enabled: false });
  await world.webhookTrigger({ queue: "orders", name: "bad", endpoint: once, processing, rules: ["good", "bad"] });
  world.receiver.answer(200, 500);
}

test.each(["retrieve", "peek"] as const)(
  "a redrive for a %s trigger runs only the failed action, with its webhook-id",
  async (processing) => {
    await using world = await createWorld();
    await twoActions(world, processing);
    const [id] = await world.put("orders", { body: "one", group: "g" });
    await world.runUntilIdle();

    const answer = await world.rest("POST", `/v1/messages/${id}/redrive`);
    await world.runUntilIdle();

    const [, failed, again] = world.receiver.requests;
    expect(answer.body).toEqual({ redriven: 1 });
    expect(world.receiver.requests.map(({ path }) => path)).toEqual(["/good", "/bad", "/bad"]);
    expect(again?.headers).toMatchObject({ "webhook-id": failed?.headers["webhook-id"], "signalbox-attempt": "2" });
    expect(await world.depth(DEAD)).toBe(0);
    expect(await world.depth("orders")).toBe(processing === "peek" ? 1 : 0);
  },
);

test("a redriven transaction runs all its rules again, with a fresh backout count", async () => {
  await using world = await createWorld();
  await world.queue("orders", { backoutThreshold: 1 });
  await twoActions(world, "transactional");
  const [id = ""] = await world.put("orders", "one");
  await world.runUntilIdle();

  await world.api.recovery.redrive.mutate({ id });
  await world.runUntilIdle();

  expect(world.receiver.requests.map(({ path }) => path)).toEqual(["/good", "/bad", "/good", "/bad"]);
  expect([await world.depth("orders"), await world.depth(DEAD)]).toEqual([0, 0]);
});

test("a redrive uses the rule as it has been mended", async () => {
  await using world = await createWorld();
  await world.webhookTrigger({ queue: "orders" });
  const build = (body: string) =>
    world.api.rules.put.mutate({ name: "orders", action: { type: "webhook", endpoint: "orders", body } });
  await build(`{"n": \${json.typo}}`);
  const [id = ""] = await world.put("orders", '{"total":7}');
  await world.runUntilIdle();

  await build(`{"n": \${json.total}}`);
  await world.api.recovery.redrive.mutate({ id });
  await world.runUntilIdle();

  expect(world.receiver.bodies).toEqual(['{"n": 7}']);
});

test("a list goes back in order and into its group, without its old expiry, and says which did not", async () => {
  await using world = await createWorld();
  await world.queue("orders");
  await world.queue("gone");
  const ids = await world.put("orders", ...["1", "2"].map((body) => ({ body, group: "g", ttlSeconds: 1 })));
  const [orphan = ""] = await world.put("gone", { body: "3", ttlSeconds: 1 });
  const [alive = ""] = await world.put("orders", "alive");
  await world.advance(2);
  await world.api.queues.delete.mutate({ name: "gone", force: true });

  const answer = await world.api.recovery.redriveList.mutate({ ids: [...ids.toReversed(), orphan, alive] });
  await world.advance(60);

  expect(answer).toMatchObject({
    redriven: 2,
    refused: [
      { id: orphan, code: "not_found" },
      { id: alive, code: "conflict" },
    ],
  });
  expect(await peekAll(world, "orders")).toMatchObject([
    { body: "alive" },
    { body: "1", state: "ready" },
    { body: "2", state: "blocked" },
  ]);
  expect(await peekBodies(world, DEAD)).toEqual(["3"]);
});

test("a peek trigger's dead letter stays while that trigger is disabled", async () => {
  await using world = await createWorld();
  await twoActions(world, "peek");
  const [id = ""] = await world.put("orders", "one");
  await world.runUntilIdle();
  await world.api.triggers.patch.mutate({ name: "bad", enabled: false });

  await expect(world.api.recovery.redrive.mutate({ id })).rejects.toThrow(/no longer watches "orders"/);
  expect(await world.depth(DEAD)).toBe(1);
});

test("redriving needs receive on the dead-letter queue and send on the origin", async () => {
  await using world = await createWorld();
  await Promise.all([world.queue("mine"), world.queue("theirs")]);
  const [mine] = await world.put("mine", { body: "mine", ttlSeconds: 1 });
  const [theirs] = await world.put("theirs", { body: "theirs", ttlSeconds: 1 });
  await world.advance(2);
  const outsider = await world.withToken([{ queues: "mine", permissions: ["send", "receive"] }]);
  const operator = await world.withToken([
    { queues: DEAD, permissions: ["receive"] },
    { queues: "mine", permissions: ["send"] },
  ]);

  expect((await outsider.rest("POST", "/v1/messages/redrive", { ids: [mine] })).body.redriven).toBe(0);
  expect((await operator.rest("POST", `/v1/messages/${theirs}/redrive`)).status).toBe(403);
  expect((await operator.rest("POST", `/v1/queues/${DEAD}/redrive`, { filter: "text == 'mine'" })).status).toBe(403);
  expect((await operator.rest("POST", `/v1/queues/${DEAD}/redrive`)).body).toMatchObject({
    count: 1,
    job: { status: "done", done: 1 },
  });
  expect(await peekBodies(world, DEAD)).toEqual(["theirs"]);
});

import { sign } from "@octokit/webhooks-methods";
import { expect, test } from "vitest";
import { Signalbox } from "../../../client/index.ts";
import { askingFor, heard, toldOf } from "../../../test/acknowledgements.ts";
import { signalbox } from "../../../test/command-line.ts";
import { addManagers, link } from "../../../test/links.ts";
import { DEAD } from "../../../test/recovery.ts";
import { createSqsWorld } from "../../../test/sqs.ts";
import { SqsQueue, text } from "../../../test/sqs-messages.ts";
import { createWorld, type World } from "../../../test/world.ts";

const asking = { body: "hello", ...askingFor() };

async function worldWith(...queues: string[]): Promise<World> {
  const world = await createWorld();
  for (const queue of ["acks", ...queues]) await world.queue(queue);
  return world;
}

test("a reader's message is acknowledged on arrival and on its ack, however it was asked for", async () => {
  await using world = await worldWith("orders");
  await world.queue("alias", { type: "alias", target: "orders" });
  const path = "/v1/queues/alias/messages?replyTo=acks&acknowledge=arrival,delivery&idempotencyKey=k&delaySeconds=5";
  const { id } = (await world.rest("POST", path, "private")).body;
  await world.rest("POST", path, "private");

  const [arrival, ...others] = await world.drain("acks");
  expect(others).toEqual([]);
  expect(arrival).toMatchObject({
    class: "report",
    correlationId: id,
    label: "acknowledgement.arrival",
    replyTo: null,
  });
  expect(JSON.parse(arrival?.body ?? "")).toEqual({
    ...{ acknowledgement: "arrival", messageId: id, targetQueue: "orders@main", manager: "main" },
    time: new Date(world.clock.now()).toISOString(),
  });

  await using client = new Signalbox({ url: world.url, token: world.token });
  const sent = await client.send("orders", "x", { replyTo: "acks", acknowledge: ["delivery", "delivery"] });
  const { stdout } = await signalbox(world, "put orders x --reply-to acks --acknowledge expiry,delivery");
  await world.advance(5);
  await world.receive("orders", { leaseSeconds: 1 });
  await world.advance(2);
  expect(await world.depth("acks")).toBe(0);
  expect((await world.drain("orders"))[0]?.acknowledge).toEqual(["arrival", "delivery"]);
  expect(await heard(world, [id, sent, stdout.trim()])).toEqual(["delivery", "delivery", "delivery"]);
  expect(await toldOf(world, id)).toEqual(["Its arrival was acknowledged.", "Its delivery was acknowledged."]);
});

test("each way of leaving a queue has one acknowledgement, and a redrive takes up those that are left", async () => {
  await using world = await worldWith("idle");
  await world.webhookTrigger({
    ...{ queue: "orders", conditions: ['label != "odd"'], unmatched: "discard" },
    endpoint: { retry: { delaysSeconds: [] } },
  });
  await world.api.topics.put.mutate({ name: "news" });
  await world.api.subscriptions.put.mutate({ name: "sub", topic: "news", queue: "idle", labels: ["wanted"] });
  world.receiver.answer(500, 500, 200);
  const [failing = "", odd = ""] = await world.put("orders", asking, { ...asking, label: "odd" });
  const waiting = await world.put("idle", { ...asking, ttlSeconds: 1 }, asking, asking, asking);
  await world.advance(2);
  await world.api.recovery.skip.mutate({ id: waiting[1] ?? "" });
  await world.rest("POST", "/v1/messages/erase", { id: waiting[2] });
  const published = await world.put("news", { ...asking, label: "wanted" }, asking);
  await world.runUntilIdle();
  await world.api.recovery.purge.mutate({ name: "idle" });

  expect(await heard(world, [failing, odd, ...waiting, ...published])).toEqual(
    [
      ...["failure retriesExhausted", "failure unmatched"],
      ...["expiry", "failure skipped", "failure erased", "failure purged"],
      ...["delivery", "failure unmatched"],
    ].map((ending) => `arrival, ${ending}`),
  );

  for (const id of [failing, failing]) {
    await world.rest("POST", `/v1/messages/${id}/redrive`);
    await world.runUntilIdle();
  }
  await world.rest("POST", `/v1/messages/${waiting[1]}/redrive`, { target: "orders" });
  await world.api.recovery.purge.mutate({ name: DEAD });
  await world.runUntilIdle();
  expect(await heard(world, [failing])).toEqual(["delivery"]);
  expect((await toldOf(world, failing))[2]).toContain("has heard of one already");
});

test("nothing that is made from a message, and no acknowledgement, is acknowledged", async () => {
  await using world = await worldWith("next");
  await world.queue("orders", { journal: true });
  await world.webhookTrigger({ queue: "orders", name: "peek", processing: "peek" });
  const forward = async (queue: string, to: string) => {
    await world.api.rules.put.mutate({ name: queue, action: { type: "forward", queues: [to] } });
    await world.api.triggers.put.mutate({ name: queue, queue, rules: [queue] });
  };
  await world.api.rules.put.mutate({ name: "peek", action: { type: "webhook", endpoint: "peek", reply: true } });
  // Whatever comes to the reply queue goes back to where it can be answered, until the hop limit ends that.
  await Promise.all([forward("orders", "next"), forward("next", "acks"), forward("acks", "orders")]);
  await forward(DEAD, "orders");

  const [id] = await world.put("orders", asking);
  await world.runUntilIdle();
  expect((await world.rest("POST", `/v1/messages/${id}/replay`, { queue: "orders" })).status).toBeLessThan(300);
  await world.runUntilIdle();

  const { rows } = await world.services.pool.query(
    "select label from message where properties->'acknowledgement' is not null order by id",
  );
  expect(rows).toEqual([{ label: "acknowledgement.arrival" }, { label: "acknowledgement.delivery" }]);
});

test("an acknowledgement whose queue is full, inhibited or gone is a dead letter, and holds nothing up", async () => {
  await using world = await worldWith("orders");
  await world.queue("acks", { maxDepth: 1 });
  const ids = await world.put("orders", asking, asking);
  const [first, second] = await world.receive("orders");
  await world.drain("acks");
  await world.queue("acks", { putEnabled: false });
  if (first) await world.ack("orders", first);
  await world.rest("DELETE", "/v1/queues/acks?force=true");
  if (second) await world.ack("orders", second);

  expect([...(await toldOf(world, ids[0])), ...(await toldOf(world, ids[1]))]).toEqual([
    "Its arrival was acknowledged.",
    expect.stringMatching(/of its delivery did not get back.*inhibited/),
    expect.stringMatching(/of its arrival did not get back.*is full/),
    expect.stringMatching(/of its delivery did not get back.*no queue "acks"/),
  ]);
  await world.queue("acks");
  await world.rest("POST", `/v1/queues/${DEAD}/redrive`);
  await world.runUntilIdle();
  expect(await heard(world, ids)).toEqual(["delivery", "arrival, delivery"]);
});

test("a request that could not be met, or that reaches further than its sender may, is refused", async () => {
  await using world = await worldWith("orders", "payroll");
  await world.queue("acks.alias", { type: "alias", target: "payroll" });
  await addManagers(world, { B: null });
  await link(world, "main", "B");
  // On B, the name "main" stands for B itself.
  await world.queue("main", { manager: "B", type: "remote", remoteManager: "B" });
  await world.queue("acks", { manager: "B" });
  const sender = await world.withToken([
    { permissions: ["send"], queues: "orders" },
    { permissions: ["send"], queues: "acks*@main" },
    { permissions: ["manage"], queues: "*" },
  ]);
  const refusals = [
    ["orders", "acknowledge=arrival", 400, "must name the queue"],
    ["orders", "acknowledge=arrival,read&replyTo=acks", 400, "acknowledge"],
    ["orders", "acknowledge=arrival&replyTo=acks.typo", 404, "acks.typo"],
    ["orders", "acknowledge=arrival&replyTo=orders", 400, "another queue"],
    ["orders", "acknowledge=arrival&replyTo=payroll", 403, "payroll"],
    ["orders", "acknowledge=arrival&replyTo=acks.alias", 403, "payroll"],
    ["orders@B", "acknowledge=arrival&replyTo=acks", 403, "acks"],
  ] as const;

  for (const [queue, query, status, cause] of refusals) {
    const { body } = await sender.rest("POST", `/v1/queues/${queue}/messages?${query}`, "x");
    expect(body, query).toMatchObject({ status, detail: expect.stringContaining(cause) });
  }
  const schedule = { cron: "0 2 * * *", queue: "orders", acknowledge: ["arrival"] };
  for (const [replyTo, status] of [
    [null, 400],
    ["acks.alias", 403],
    ["acks.typo", 404],
  ] as const)
    expect((await sender.rest("PUT", "/v1/schedules/s", { ...schedule, replyTo })).status).toBe(status);
  expect(await world.depth("orders")).toBe(0);

  await sender.rest("PUT", "/v1/schedules/s", { ...schedule, replyTo: "acks" });
  await world.advance(86_400);
  expect(
    await heard(
      world,
      (await world.drain("orders")).map(({ id }) => id),
    ),
  ).toEqual(["arrival"]);
  expect([await world.depth("payroll"), await world.depth("acks", "B")]).toEqual([0, 0]);
});

test("the callers of a source and of SQS cannot ask for them, and a delete through SQS is a delivery", async () => {
  await using world = await createSqsWorld();
  await Promise.all([world.queue("orders"), world.queue("acks")]);
  const source = { name: "in", queue: "orders", provider: "github", secret: "shared" } as const;
  const { url } = await world.api.sources.put.mutate(source);
  const queue = new SqsQueue(world.sqs, "orders");

  const headers = { "x-hub-signature-256": await sign("shared", "{}"), "signalbox-reply-to": "acks" };
  await fetch(`${url}?replyTo=acks&acknowledge=arrival`, { method: "POST", body: "{}", headers });
  await queue.send("x", { MessageAttributes: { replyTo: text("acks"), acknowledge: text("arrival") } });
  const ids = await world.put("orders", asking);
  const received = await queue.receive();
  for (const message of received) await queue.delete(message);

  expect([received.length, ...(await heard(world, ids))]).toEqual([3, "arrival, delivery"]);
});

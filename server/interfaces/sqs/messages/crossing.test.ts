import { afterAll, beforeAll, expect, test } from "vitest";
import { addManagers, link, pair, settle } from "../../../../test/links.ts";
import { createSqsWorld, type SqsWorld, sqsUser } from "../../../../test/sqs.ts";
import { SqsQueue, text } from "../../../../test/sqs-messages.ts";
import { storedBytes } from "../../../identity/tenants/stored-bytes.ts";

let world: SqsWorld;
beforeAll(async () => {
  world = await createSqsWorld();
});
afterAll(() => world[Symbol.asyncDispose]());

const create = (name: string, attributes?: Record<string, string>) => SqsQueue.create(world, name, attributes);

const MessageAttributes = { Region: text("Zürich"), Total: text("12", "Number") };

test("a message from SQS fires a trigger, is found by its UUID, and is received through REST", async () => {
  const queue = await create("orders");
  const conditions = ["json.total > 10", 'headers["region"] == "Zürich"'];
  await world.webhookTrigger({ queue: "orders", processing: "peek", conditions });

  const { MessageId = "" } = await queue.send('{"total": 12}', { MessageAttributes });

  await world.runUntilIdle();
  expect(world.receiver.requests.map(({ headers }) => headers)).toMatchObject([
    { "content-type": "application/json", "signalbox-header-region": "Z%C3%BCrich", "signalbox-header-total": "12" },
  ]);
  const id = `msg_${MessageId.replaceAll("-", "")}`;
  const attributes = [{ name: "Region" }, { name: "Total", type: "Number", value: "12" }];
  expect(await world.drain("orders")).toMatchObject([{ id, sqsId: MessageId, headers: { total: "12" }, attributes }]);
  const { events } = await world.api.tracing.timeline.query({ id: MessageId });
  expect(events.map(({ type }) => type)).toEqual(expect.arrayContaining(["attempt", "received", "consumed"]));
  for (const search of [`id=${MessageId}`, `text=request 00000000-0000-0000-0000-000000000000 sent ${MessageId}`])
    expect((await world.rest("GET", `/v1/messages?${search}`)).body.messages).toMatchObject([{ id }]);
});

test("a message from REST has its label and headers as attributes, and says so if its body had to be encoded", async () => {
  await world.queue("from.rest");
  const queue = new SqsQueue(world.sqs, "from.rest");
  const headers = { Region: "north", odd: "\x01" };
  await world.put("from.rest", { body: "\ufeffplain", label: "order", headers }, { bodyBase64: "/wD+" }, "a\x1bb");

  const [plain] = await queue.receive({ MaxNumberOfMessages: 1 });
  const encoded = await queue.receive({ MessageAttributeNames: [] });

  expect(plain?.Body).toBe("\ufeffplain");
  expect(plain?.MessageAttributes).toEqual({
    region: text("north"),
    odd: { DataType: "Binary", BinaryValue: Uint8Array.of(1) },
    "signalbox.label": text("order"),
  });
  const marked = { MessageAttributes: { "signalbox.body-encoding": text("base64") } };
  expect(encoded).toMatchObject([
    { Body: "/wD+", ...marked },
    { Body: btoa("a\x1bb"), ...marked },
  ]);
});

test("attributes pass through a topic and a forward, whose own header takes the place of one", async () => {
  await world.queue("events", { type: "topic" });
  const [, out] = [await create("in"), await create("out")];
  await world.api.subscriptions.put.mutate({ name: "paid", topic: "events", queue: "in", labels: ["paid"] });
  const action = { type: "forward" as const, queues: ["out"], headers: { Region: "south" } };
  await world.api.rules.put.mutate({ name: "on", action });
  await world.api.triggers.put.mutate({ name: "on", queue: "in", rules: ["on"] });
  const label = { "signalbox.label": text("paid") };

  await new SqsQueue(world.sqs, "events").send("body", { MessageAttributes: { ...MessageAttributes, ...label } });

  await world.runUntilIdle();
  const expected = { Total: MessageAttributes.Total, region: text("south"), ...label };
  expect((await out.receive()).map((it) => it.MessageAttributes)).toEqual([expected]);
});

test("attributes cross a channel to another tenant", async () => {
  const far = await world.addTenant("far");
  await addManagers(far, { HQ: null });
  await far.queue("arrivals");
  await far.queue("onward", { manager: "HQ", type: "remote", remoteManager: "main", remoteQueue: "arrivals" });
  await pair([world, "main"], [far, "HQ"]);
  await link(far, "HQ", "main");
  await world.queue("to-hq", { type: "remote", remoteManager: "HQ", remoteQueue: "onward" });

  await new SqsQueue(world.sqs, "to-hq").send("body", { MessageAttributes });

  await settle(world);
  const received = await new SqsQueue((await sqsUser(world, far)).sqs, "arrivals").receive();
  expect(received.map((it) => it.MessageAttributes)).toEqual([MessageAttributes]);
});

test("attributes count as stored bytes until an erasure or retention removes them", async () => {
  const queue = await create("sized");
  await world.rest("PATCH", "/v1/queues/sized", { retentionSeconds: 0 });
  const stored = () => storedBytes(world.services.pool, world.scope.tenantId);
  const before = await stored();
  const large = { MessageAttributes: { k: text("secret".repeat(10_000)) } };
  const { MessageId: id = "" } = await queue.send("one", large);
  await queue.send("two", large);
  expect((await stored()) - before).toBe(2 * (3 + 7 + 60_000));

  await world.rest("POST", "/v1/messages/erase", { id });
  expect(JSON.stringify(await world.api.tracing.timeline.query({ id }))).not.toContain("secret");
  expect((await stored()) - before).toBe(3 + 7 + 60_000);
  const [two] = await queue.receive();
  expect(two).toMatchObject(large);
  await queue.delete(two);
  await world.advance(3600);

  expect(await stored()).toBe(before);
});

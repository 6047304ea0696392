import { Webhook } from "standardwebhooks";
import { expect, test } from "vitest";
import { createWorld } from "../test/world.ts";

test("a message that matches a rule arrives byte for byte, signed", async () => {
  await using world = await createWorld();
  const { secret } = await world.webhookTrigger({ queue: "orders", conditions: ["json.z == 1"] });
  const body = '{"z":1, "a":18446744073709551617}';

  const put = await world.rest("POST", "/v1/queues/orders/messages?label=caf%C3%A9", body, {
    "content-type": "application/json",
  });
  const { text, headers } = await world.receiver.received(1);
  await world.runUntilIdle();

  expect(put.status).toBe(201);
  expect(text).toBe(body);
  expect(() => new Webhook(secret).verify(text, headers)).not.toThrow();
  expect(headers).toMatchObject({ "signalbox-message-id": put.body.id, "signalbox-label": "caf%C3%A9" });
  expect(await world.depth("orders")).toBe(0);
});

test("a failed webhook is retried, and then dead-lettered with its reason and origin", async () => {
  await using world = await createWorld();
  await world.webhookTrigger({ queue: "orders", endpoint: { retry: { delaysSeconds: [10] } } });
  world.receiver.answer(500, 500);

  const [id] = await world.put("orders", "one");
  await world.advance(9);
  expect(world.receiver.requests).toHaveLength(1);
  await world.advance(2);

  expect(world.receiver.requests).toHaveLength(2);
  expect(await world.drain("SYSTEM.DEAD.LETTER")).toMatchObject([
    { id, body: "one", deadLetter: { reason: "retriesExhausted", queue: "orders" } },
  ]);
});

test("a serialized trigger holds the second message until the first succeeds", async () => {
  await using world = await createWorld();
  await world.webhookTrigger({ queue: "orders", serialized: true });
  world.receiver.answer(503);

  await world.put("orders", "first", "second");
  await world.advance(6);

  expect(world.receiver.bodies).toEqual(["first", "first", "second"]);
});

test("puts through two processes at once are each delivered once", async () => {
  await using world = await createWorld();
  const other = await world.addProcess();
  await world.webhookTrigger({ queue: "orders" });
  const bodies = Array.from({ length: 600 }, (_, n) => `${n}`);

  await Promise.all(
    bodies.map((body, n) => (n % 2 ? world : other).put("orders", { body, group: n % 3 ? undefined : `g${n % 7}` })),
  );
  await world.runUntilIdle();

  expect(world.receiver.bodies.toSorted()).toEqual(bodies.toSorted());
});

test.each([
  ["bad JSON", "PUT", "/v1/queues/q", "{nope", 400, "invalid_json", /not valid JSON/],
  ["a bad name", "PUT", "/v1/queues/a%20b", {}, 400, "invalid_request", /name: must be 1 to 128 letters/],
  [
    "an unknown queue",
    "POST",
    "/v1/queues/order/messages",
    "x",
    404,
    "not_found",
    /no queue "order". Did you mean "orders"/,
  ],
  ["an oversized body", "POST", "/v1/queues/orders/messages", Buffer.alloc(4 * 2 ** 20 + 1), 413, "too_large", /4 MiB/],
  [
    "a CEL syntax error",
    "PUT",
    "/v1/rules/r",
    { conditions: ["json.total >"], action: { type: "forward", queues: ["q"] } },
    400,
    "invalid_expression",
    /./,
  ],
])("%s is refused with its cause, and changes nothing", async (_name, method, path, body, status, code, detail) => {
  await using world = await createWorld();
  await world.queue("orders");
  const before = await world.rest("GET", "/v1/queues");

  const answer = await world.rest(method, path, body);

  expect(answer).toMatchObject({ status, body: { code, detail: expect.stringMatching(detail) } });
  expect(answer.headers.get("content-type")).toContain("application/problem+json");
  expect((await world.rest("GET", "/v1/queues")).body).toEqual(before.body);
  expect((await world.rest("GET", "/v1/rules")).body.rules).toEqual([]);
});

test("a wrong token is refused, and stores nothing", async () => {
  await using world = await createWorld();
  await world.queue("orders");

  const answer = await world.rest("POST", "/v1/queues/orders/messages", "x", { authorization: "Bearer sbx_wrong" });

  expect(answer).toMatchObject({ status: 401, body: { code: "unauthenticated" } });
  expect(await world.depth("orders")).toBe(0);
});

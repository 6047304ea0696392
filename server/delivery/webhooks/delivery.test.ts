import { Webhook } from "standardwebhooks";
import { expect, test } from "vitest";
import { freePort } from "../../../test/free-port.ts";
import { numbered, signedWith } from "../../../test/webhook-checks.ts";
import { createWorld } from "../../../test/world.ts";

const name = "orders";

test("every attempt has the same bytes and webhook-id, and another action has another id", async () => {
  await using world = await createWorld();
  const { secret } = await world.webhookTrigger({ queue: name });
  await world.api.rules.put.mutate({ name: "again", action: { type: "webhook", endpoint: name, path: "/again" } });
  await world.api.triggers.put.mutate({ name, queue: name, rules: [name, "again"] });
  const body = '{"z":1, "a":18446744073709551617, "é":"☃"}';
  world.receiver.answer(500);

  await world.put(name, body);
  await world.advance(6);

  const { requests } = world.receiver;
  const [first, other, retry] = requests.map(({ headers }) => headers["webhook-id"]);
  expect(requests.map(({ path }) => path)).toEqual(["/orders", "/orders/again", "/orders"]);
  expect(retry).toBe(first);
  expect(other).not.toBe(first);
  for (const request of requests) {
    expect(request.text).toBe(body);
    expect(() => new Webhook(String(secret)).verify(request.body, request.headers as never)).not.toThrow();
  }
});

test("properties travel as headers, under the endpoint's own and the signature's", async () => {
  await using world = await createWorld();
  const { secret } = await world.webhookTrigger({
    queue: name,
    endpoint: {
      url: `${world.receiver.url}/hooks/?key=1`,
      headers: { "X-Team": "shop" },
      auth: { type: "bearer", token: "sesame" },
    },
  });
  const headers = { "x-team": "other", authorization: "other", "x-label": `\${label}` };
  await world.api.rules.put.mutate({ name, action: { type: "webhook", endpoint: name, path: "new?n=2", headers } });

  await world.put(name, { body: "x", label: "urgent", priority: 7, group: "g", correlationId: "c" });

  const request = await world.receiver.received(1);
  expect(request.path).toBe("/hooks/new?key=1&n=2");
  expect(request.headers).toMatchObject({
    "x-team": "shop",
    authorization: "Bearer sesame",
    "x-label": "urgent",
    "signalbox-label": "urgent",
    "signalbox-priority": "7",
    "signalbox-group": "g",
    "signalbox-correlation-id": "c",
  });
  expect(signedWith(secret, request)).toBe(true);
});

test("only 2xx is success, and a redirect is not followed", async () => {
  await using world = await createWorld();
  await world.webhookTrigger({ queue: name, serialized: true, endpoint: { retry: { delaysSeconds: [] } } });
  world.receiver.answer(202, 204, 299, { status: 308, headers: { location: "/elsewhere" } }, 404);

  await world.put(name, "202", "204", "299", "308", "404");
  await world.runUntilIdle();

  expect(world.receiver.requests.map(({ path }) => path)).toEqual(Array(5).fill("/orders"));
  expect((await world.drain("SYSTEM.DEAD.LETTER")).map(({ body }) => body)).toEqual(["308", "404"]);
});

test("410 pauses the endpoint, and messages wait at no cost until it is resumed", async () => {
  await using world = await createWorld();
  await world.webhookTrigger({ queue: name, endpoint: { retry: { delaysSeconds: [] } } });
  world.receiver.answer(410);

  await world.put(name, "first");
  await world.runUntilIdle();
  await world.put(name, "second");
  await world.advance(86_400);
  expect(await world.api.endpoints.get.query({ name })).toMatchObject({ paused: true, health: { status: "paused" } });
  expect(world.receiver.bodies).toEqual(["first"]);

  await world.api.endpoints.patch.mutate({ name, paused: false });
  await world.runUntilIdle();

  expect(world.receiver.bodies.toSorted()).toEqual(["first", "first", "second"]);
  expect(world.receiver.requests.map(({ headers }) => headers["signalbox-attempt"])).toEqual(["1", "1", "1"]);
  expect(await world.depth(name)).toBe(0);
});

test.each([
  ["seconds", () => "600", 600],
  ["a date", (now: number) => new Date(now + 601_000).toUTCString(), 600],
  ["a year, which is capped", () => "31536000", 6 * 3600],
])("Retry-After as %s puts the retry off", async (_form, value, seconds) => {
  await using world = await createWorld();
  await world.webhookTrigger({ queue: name });
  world.receiver.answer({ status: 429, headers: { "retry-after": value(world.clock.now()) } });

  await world.put(name, "x");
  await world.advance(seconds - 1);
  expect(world.receiver.requests).toHaveLength(1);
  await world.advance(seconds / 10 + 3);

  expect(world.receiver.requests).toHaveLength(2);
});

test("a closed port is a visible attempt with a named cause, and the retry uses the mended URL", async () => {
  await using world = await createWorld();
  const url = `http://127.0.0.1:${await freePort()}/in`;
  await world.webhookTrigger({ queue: name, endpoint: { url: `${url}?key=private` } });

  const [messageId] = await world.put(name, "x");
  await world.runUntilIdle();
  await world.api.endpoints.patch.mutate({ name, url: world.receiver.url });
  await world.advance(6);

  expect((await world.api.endpoints.attempts.query({ name })).attempts).toMatchObject([
    { messageId, delivered: true, status: 200 },
    { messageId, delivered: false, cause: "refused", url },
  ]);
});

test("a receiver that hangs, or trickles its headers, times out", async () => {
  await using world = await createWorld();
  await world.webhookTrigger({ queue: name, endpoint: { timeoutSeconds: 2 } });
  world.receiver.answer("hold", "hold");

  await world.put(name, "hangs", "trickles");
  (await world.receiver.received(2)).response.socket?.write("HTTP/1.1 200 OK\r\nx-slow: a");
  world.clock.advance(2000);
  await world.runUntilIdle();

  const { attempts } = await world.api.endpoints.attempts.query({ name });
  expect(attempts).toMatchObject(Array(2).fill({ cause: "timeout", ms: 2000 }));
});

test("with no network allowed, a loopback URL is refused, naming the setting", async () => {
  await using world = await createWorld({ env: { SIGNALBOX_ALLOW_NETWORKS: "" } });
  await world.webhookTrigger({ queue: name });

  await world.put(name, "x");
  await world.runUntilIdle();

  const refused = { cause: "blocked", detail: expect.stringContaining("SIGNALBOX_ALLOW_NETWORKS") };
  expect((await world.api.endpoints.health.query({ name })).lastFailure).toMatchObject(refused);
  expect(await world.api.endpoints.test.mutate({ name })).toMatchObject(refused);
  expect(world.receiver.connections).toBe(0);
});

test("50 deliveries at once, again and again, reuse their connections", async () => {
  await using world = await createWorld();
  await world.webhookTrigger({ queue: name });

  for (let round = 0; round < 10; round++) {
    await world.put(name, ...numbered(50));
    await world.runUntilIdle();
  }

  expect(world.receiver.requests).toHaveLength(500);
  expect(world.receiver.connections).toBeLessThanOrEqual(100);
});

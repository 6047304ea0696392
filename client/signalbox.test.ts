import { EventEmitter, once } from "node:events";
import { expect, test, vi } from "vitest";
import { createWorld } from "../test/world.ts";
import { bytesOf, Signalbox, SignalboxError, verifyWebhook } from "./index.ts";
import { Leases } from "./leases.ts";

const connect = ({ url, token }, options = {}) => new Signalbox({ url, token, ...options });
const numbers = (count) => Array.from({ length: count }, (_, index) => `${index}`);
const bodies = (messages) => messages.map(({ body }) => body);

/** Makes the receiver a proxy in front of the server. `tamper` may replace each answer. */
function throughProxy(world, tamper = (answer) => answer) {
  world.receiver.respond = async (request) => {
    const { status, body } = await world.rest("POST", request.path, request.body);
    return tamper({ status, body: JSON.stringify(body) }, request);
  };
  return connect({ url: world.receiver.url, token: world.token });
}

test("text, bytes and objects come back as they were sent, under any queue name", async () => {
  await using world = await createWorld();
  const client = connect(world);
  await client.api.queues.put.mutate({ name: "a/b%c" });
  const sent = ["Zoë", Uint8Array.of(255, 0), { total: 1 }].map((body) => client.send("a/b%c", body, { label: "x" }));
  const ids = await Promise.all(sent);

  const messages = await client.receive("a/b%c", { max: 10 });
  expect(messages.map(({ id }) => id)).toEqual(ids);
  expect(messages.map(bytesOf)).toEqual([Buffer.from("Zoë"), Buffer.of(255, 0), Buffer.from('{"total":1}')]);
  expect(messages[2]).toMatchObject({ contentType: "application/json", label: "x" });
});

test("sends made together share requests and keep their order", async () => {
  await using world = await createWorld();
  await world.queue("orders");
  const client = throughProxy(world);
  await Promise.all(numbers(1500).map((body) => client.send("orders", body)));

  expect(world.receiver.requests).toHaveLength(2);
  expect(bodies(await world.drain("orders"))).toEqual(numbers(1500));
});

test("a bad message fails alone", async () => {
  await using world = await createWorld();
  await world.queue("orders");
  const client = connect(world);
  await client.send("orders", "first", { idempotencyKey: "used" });
  const faults = { 3: { priority: 12 }, 11: { idempotencyKey: "used" } };
  const results = await Promise.allSettled(numbers(20).map((body) => client.send("orders", body, faults[body])));

  expect(results.flatMap(({ reason }) => reason?.code ?? [])).toEqual(["invalid_request", "idempotency_conflict"]);
  expect(bodies(await world.drain("orders"))).toEqual(["first", ...numbers(20).filter((body) => !faults[body])]);
});

test("a send whose answer is lost is repeated, and stored once", async () => {
  await using world = await createWorld();
  await world.queue("orders");
  const client = throughProxy(world, (answer, { response }) => {
    if (world.receiver.requests.length > 2) return answer;
    if (world.receiver.requests.length === 2) return { status: 502, body: "<h1>Bad gateway</h1>" };
    response.destroy();
    return "hold";
  });
  const ids = await Promise.all([client.send("orders", "a"), client.send("orders", "b")]);

  expect(world.receiver.requests).toHaveLength(3);
  expect((await world.drain("orders")).map(({ id }) => id)).toEqual(ids);
});

test("a full queue takes what fits, and a send does not come back sooner than Retry-After allows", async () => {
  await using world = await createWorld();
  await world.queue("orders", { maxDepth: 3 });
  const client = connect(world, { retrySeconds: 4 });
  const results = await Promise.allSettled(numbers(5).map((body) => client.send("orders", body)));

  expect(results.map(({ reason }) => reason?.problem.retryAfterSeconds)).toEqual([
    undefined,
    undefined,
    undefined,
    5,
    5,
  ]);
});

test("every failure is a SignalboxError with the problem's code", async () => {
  await using world = await createWorld();
  const client = connect(world);
  const missing = await client.api.queues.get.query({ name: "nope" }).catch((error) => error);

  expect(missing).toBeInstanceOf(SignalboxError);
  expect(missing).toMatchObject({ code: "not_found", status: 404, transient: false });
  await expect(client.send("nope", "x")).rejects.toMatchObject({ code: "not_found" });
  await expect(connect({ url: world.url, token: "wrong" }).receive("q")).rejects.toMatchObject({
    code: "unauthenticated",
  });
  await expect(client.consume("nope", () => {})).rejects.toMatchObject({ code: "not_found" });
});

test("a consumer acks in batches, and gets a message again after its handler threw", async () => {
  await using world = await createWorld();
  await world.queue("orders");
  await world.put("orders", ...numbers(50));
  const stop = new AbortController();
  const done = [];
  const errors = [];
  const handler = ({ body, backoutCount }) => {
    if (body === "7" && backoutCount === 0) throw new Error("not yet");
    if (done.push(body) === 50) stop.abort();
  };
  const options = {
    concurrency: 50,
    signal: stop.signal,
    retryDelaySeconds: () => 0,
    onError: (error) => errors.push(error.message),
  };
  await throughProxy(world).consume("orders", handler, options);

  expect(done.toSorted()).toEqual(numbers(50).toSorted());
  expect(errors).toEqual(["not yet"]);
  expect(world.receiver.requests.filter(({ path }) => path.endsWith("/ack")).length).toBeLessThanOrEqual(2);
  expect(await world.depth("orders")).toBe(0);
});

test("a consumer gives a message back even if its callbacks throw", async () => {
  await using world = await createWorld();
  await world.queue("orders");
  using printed = vi.spyOn(console, "error").mockImplementation(() => undefined);
  const client = connect(world);
  const [again, stop] = [Promise.withResolvers(), new AbortController()];
  const fail = () => {
    throw new Error("a fault of the caller's");
  };
  const handler = ({ backoutCount }) => (backoutCount === 0 ? fail() : again.resolve(backoutCount));
  const consuming = client.consume("orders", handler, {
    onError: fail,
    releaseReason: fail,
    retryDelaySeconds: () => 0,
    signal: stop.signal,
  });
  await client.send("orders", "first");
  expect(await again.promise).toBe(1);
  expect(printed).toHaveBeenCalledTimes(2);
  stop.abort();
  await consuming;
});

test("a closed client refuses a send at once, and ends a consumer", async () => {
  await using world = await createWorld();
  const client = connect(world);

  await client.close();

  await expect(client.send("orders", "late")).rejects.toMatchObject({ code: "closed", transient: false });
  await expect(client.consume("orders", () => undefined)).resolves.toBeUndefined();
});

test("a consumer extends the lease of a slow handler, and finishes it when told to stop", async () => {
  await using world = await createWorld();
  await world.queue("orders");
  await world.put("orders", "slow", "later");
  const answered = new EventEmitter();
  const client = throughProxy(world, (answer, request) => {
    answered.emit(request.path, world.receiver.requests.indexOf(request));
    return answer;
  });
  const stop = new AbortController();
  async function handler() {
    stop.abort();
    for (let round = 0; round < 3; round++) {
      const earlier = world.receiver.requests.length;
      for (let index = -1; index < earlier; ) [index] = await once(answered, "/v1/queues/orders/extend");
      world.clock.advance(100);
    }
  }
  await client.consume("orders", handler, { concurrency: 1, leaseSeconds: 0.25, signal: stop.signal });

  expect(await world.drain("orders")).toMatchObject([{ body: "later", backoutCount: 0 }]);
  expect(await world.depth("orders")).toBe(0);
});

test("a handler is told when its lease is lost", async () => {
  await using world = await createWorld();
  await world.queue("orders");
  await world.put("orders", "slow");
  const stop = new AbortController();
  const errors = [];
  async function handler(_message, lost) {
    stop.abort();
    world.clock.advance(1000);
    await once(lost, "abort");
  }
  const onError = ({ code }) => errors.push(code);
  await connect(world).consume("orders", handler, { concurrency: 1, leaseSeconds: 0.25, signal: stop.signal, onError });

  expect(errors).toEqual(["stale_receipt"]);
});

test("a handler is told when the server has been out of reach for the length of its lease", async () => {
  await using world = await createWorld();
  await world.queue("orders");
  await world.put("orders", "slow");
  const client = connect(world);
  const [{ receipt }] = await client.receive("orders", { leaseSeconds: 30 });
  await client.close();
  vi.useFakeTimers({ toFake: ["setTimeout", "clearTimeout"] });
  using _timers = { [Symbol.dispose]: () => void vi.useRealTimers() };
  const leases = new Leases(client, "orders", { leaseSeconds: 30, onError() {} });

  const lost = leases.hold(receipt);
  vi.advanceTimersByTime(29_999);
  expect(lost.aborted).toBe(false);
  vi.advanceTimersByTime(1);
  leases.close();

  expect(lost.reason.message).toContain("ran out");
});

test("a consumer outlasts a restart of the server", async () => {
  await using world = await createWorld();
  await world.queue("orders");
  const stop = new AbortController();
  const consuming = connect(world).consume("orders", () => stop.abort(), { signal: stop.signal, onError() {} });
  await world.restart();
  await connect(world).send("orders", "after");
  await consuming;

  expect(await world.depth("orders")).toBe(0);
});

test("a webhook verifies, unless its body, its secret or its age is wrong", async () => {
  await using world = await createWorld({ clock: "real" });
  const { secret } = await world.webhookTrigger({ queue: "orders" });
  await world.put("orders", { bodyBase64: "/wAB" });
  const { headers, body } = await world.receiver.received(1);

  expect(verifyWebhook(secret, { headers, body })).toBe(headers["webhook-id"]);
  expect(verifyWebhook(secret, { headers: new Headers(headers), body })).toBe(headers["webhook-id"]);
  expect(() => verifyWebhook(secret, { headers, body: body.toString() })).toThrow("does not match");
  expect(() => verifyWebhook(`whsec_${"A".repeat(32)}`, { headers, body })).toThrow("does not match");
  expect(() => verifyWebhook(secret, { headers, body }, -1)).toThrow("timestamp");
  expect(() => verifyWebhook(secret, { headers: {}, body })).toThrow("lacks");
  expect(() => verifyWebhook("", { headers, body })).toThrow("whsec_");
});

test("publishes share a request, and one for an unknown customer fails alone", async () => {
  await using world = await createWorld();
  await world.queue("all");
  await world.api.topics.put.mutate({ name: "events" });
  await world.api.customers.put.mutate({ name: "acme" });
  await world.api.subscriptions.put.mutate({ name: "all", topic: "events", queue: "all" });
  const client = throughProxy(world);
  const publish = (customer, body) => client.publish("events", `${body}`, { customer, group: "g" });

  await Promise.all(["acme", "*", undefined].map(publish));
  expect(world.receiver.requests.map(({ path }) => path)).toEqual(["/v1/topics/events/messages/batch"]);
  expect(await Promise.allSettled(["acme", "nobody", "acme"].map(publish))).toMatchObject([
    { status: "fulfilled" },
    { reason: { code: "not_found", problem: { field: "customer" } } },
    { status: "fulfilled" },
  ]);
  await expect(client.publish("all", "")).rejects.toThrow("It is a queue");
  await world.runUntilIdle();
  expect(bodies(await world.drain("all"))).toEqual(["0", "1", "2", "0", "2"]);
});

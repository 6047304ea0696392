import { expect, test } from "vitest";
import { freePort } from "../../../test/free-port.ts";
import { numbered } from "../../../test/webhook-checks.ts";
import { createWorld, type World } from "../../../test/world.ts";

const name = "orders";
const noRetries = { retry: { delaysSeconds: [] } };
const waitFor = (seconds: number, status = 429) => ({ status, headers: { "retry-after": `${seconds}` } });

async function breakerOf(world: World) {
  await world.runUntilIdle();
  return (await world.api.endpoints.health.query({ name })).breaker;
}

test.each([429, 503])("%i with Retry-After holds back all 200 messages, and costs none an attempt", async (status) => {
  await using world = await createWorld();
  await world.webhookTrigger({ queue: name, endpoint: { ...noRetries, concurrencyLimit: 10 } });
  world.receiver.respond = () => waitFor(60, status);

  await world.put(name, ...numbered(200));
  await world.advance(59);
  expect(world.receiver.requests.splice(0).length).toBeLessThanOrEqual(10);
  expect((await breakerOf(world))?.cause).toBe(`The endpoint answered ${status}, and asked for no calls for 60 s.`);
  world.receiver.respond = () => 200;
  await world.advance(1);

  expect(world.receiver.bodies.toSorted()).toEqual(numbered(200).toSorted());
  expect(new Set(world.receiver.requests.map(({ headers }) => headers["signalbox-attempt"]))).toEqual(new Set(["1"]));
});

test("the wait holds for other queues, in a new process and after a restart", async () => {
  await using world = await createWorld();
  await world.webhookTrigger({ queue: name });
  await world.queue("returns");
  await world.api.triggers.put.mutate({ name: "returns", queue: "returns", rules: [name] });
  world.receiver.answer(waitFor(600));
  await world.put(name, "told to wait");
  await world.runUntilIdle();

  await world.restart("web");
  const other = await world.addProcess();
  await other.put("returns", "another queue");
  await world.advance(599);
  expect(world.receiver.requests).toHaveLength(1);
  await world.advance(1);

  expect(world.receiver.bodies.slice(1).toSorted()).toEqual(["another queue", "told to wait"]);
});

test("of calls that were under way together, the longest wait holds, and a success does not end it", async () => {
  await using world = await createWorld();
  await world.webhookTrigger({ queue: name });
  world.receiver.answer("hold", "hold", "hold", "hold");
  await world.put(name, ...numbered(4));
  await world.receiver.received(4);

  for (const [index, { status, headers }] of [waitFor(10), waitFor(100), waitFor(20), waitFor(0, 200)].entries())
    world.receiver.requests[index]?.response.writeHead(status, headers).end();
  await world.advance(99);
  expect(world.receiver.requests).toHaveLength(4);
  await world.advance(1);

  expect(await world.depth(name)).toBe(0);
});

test("a bare 429 backs off at growing intervals, and a message that is always refused does not block the rest", async () => {
  await using world = await createWorld();
  await world.webhookTrigger({ queue: name, serialized: true, endpoint: { retry: { delaysSeconds: [0] } } });
  world.receiver.respond = ({ text }) => (text === "refused" ? 429 : 200);
  await world.put(name, "refused", "next");

  for (const [probes, seconds] of [1, 2, 4].entries()) {
    await world.advance(seconds - 0.5);
    expect(world.receiver.requests).toHaveLength(probes + 1);
    await world.advance(0.5);
  }

  expect(world.receiver.bodies).toEqual(["refused", "refused", "refused", "next"]);
  expect(await world.drain("SYSTEM.DEAD.LETTER")).toMatchObject([{ body: "refused" }]);
});

test("a probe that is told to wait again puts the next one off for as long", async () => {
  await using world = await createWorld();
  await world.webhookTrigger({ queue: name, endpoint: { concurrencyLimit: 1 } });
  world.receiver.answer(waitFor(10), waitFor(300));
  await world.put(name, "first", "second");

  await world.advance(10);
  await world.advance(299);
  expect(world.receiver.requests).toHaveLength(2);
  await world.advance(31);

  expect(await world.depth(name)).toBe(0);
});

test("one message whose calls get no answer opens the breaker within a minute", async () => {
  await using world = await createWorld();
  const url = `http://127.0.0.1:${await freePort()}/`;
  await world.webhookTrigger({ queue: name, serialized: true, endpoint: { url } });
  await world.put(name, "first", "second");

  await world.advance(6);
  expect(await breakerOf(world)).toBeNull();
  await world.advance(34);

  expect((await breakerOf(world))?.cause).toContain("refused");
});

import { expect, test } from "vitest";
import { numbered } from "../../../test/webhook-checks.ts";
import { createWorld, type World } from "../../../test/world.ts";

const name = "orders";
const slowRetries = { retry: { delaysSeconds: [86_400] } };

async function breakerOf(world: World) {
  await world.runUntilIdle();
  return (await world.api.endpoints.health.query({ name })).breaker;
}

async function openBreaker(world: World) {
  await world.webhookTrigger({ queue: name, endpoint: slowRetries });
  world.receiver.respond = ({ path }) => (path === "/orders" ? 503 : 200);
  await world.put(name, ...numbered(5, "opens "));
  expect(await breakerOf(world)).toMatchObject({ cause: "The endpoint answered 503." });
  world.receiver.requests.length = 0;
}

test("one message that keeps failing, refusals and failures with a success between leave the breaker closed", async () => {
  await using world = await createWorld();
  await world.webhookTrigger({
    queue: name,
    serialized: true,
    endpoint: { retry: { delaysSeconds: Array(7).fill(0) } },
  });
  world.receiver.answer(...Array(8).fill(500));
  await world.put(name, "poison");
  expect(await breakerOf(world)).toBeNull();

  await world.api.endpoints.patch.mutate({ name, retry: { delaysSeconds: [] } });
  world.receiver.answer(...Array(6).fill(400), 500, 500, 500, 500, 200, 500, 500, 500, 500);
  await world.put(name, ...numbered(15));
  expect(await breakerOf(world)).toBeNull();
  expect(world.receiver.requests).toHaveLength(23);

  world.receiver.answer(500);
  await world.put(name, "the fifth in a row");
  expect(await breakerOf(world)).not.toBeNull();
});

test("an open breaker probes with one message at growing intervals, a minute at most", async () => {
  await using world = await createWorld();
  await openBreaker(world);
  await world.put(name, ...numbered(20));

  for (const [probes, seconds] of [1, 2, 4, 8, 16, 32, 60, 60].entries()) {
    await world.advance(seconds - 0.5);
    expect(world.receiver.requests).toHaveLength(probes);
    await world.advance(0.5);
    expect(world.receiver.requests).toHaveLength(probes + 1);
  }
  expect(await breakerOf(world)).toMatchObject({ failedProbes: 8 });
});

test("after a probe succeeds, deliveries resume gradually, and the wait has cost no attempt", async () => {
  await using world = await createWorld();
  await openBreaker(world);
  await world.put(name, ...numbered(500));
  const atOnce: number[] = [];
  let open = 0;
  world.receiver.respond = async () => {
    atOnce.push(++open);
    // By now several may be under way, so this one is answered only once another has joined it.
    await (atOnce.length === 20 ? world.receiver.received(21) : new Promise(setImmediate));
    open--;
    return 200;
  };

  await world.advance(1);

  expect(world.receiver.requests.map(({ headers }) => headers["signalbox-attempt"])).toEqual(Array(500).fill("1"));
  expect(atOnce.filter((count, calls) => count > 1 + calls / 4)).toEqual([]);
  expect(Math.max(...atOnce)).toBeGreaterThan(1);
  expect(await breakerOf(world)).toBeNull();
});

test("the breaker survives a restart and holds in a new process, and only one of them probes", async () => {
  await using world = await createWorld();
  await openBreaker(world);
  await world.restart();
  const other = await world.addProcess();
  await world.queue("returns");
  await world.api.triggers.put.mutate({ name: "returns", queue: "returns", rules: [name] });

  await world.put(name, ...numbered(10));
  await other.put("returns", ...numbered(10));
  await world.runUntilIdle();
  expect(world.receiver.requests).toHaveLength(0);
  await world.advance(1);

  expect(world.receiver.requests).toHaveLength(1);
});

test("editing the URL resets the breaker, and other edits do not", async () => {
  await using world = await createWorld();
  await openBreaker(world);
  await world.put(name, "waits");

  await world.api.endpoints.patch.mutate({ name, timeoutSeconds: 5 });
  expect(await breakerOf(world)).not.toBeNull();
  await world.api.endpoints.patch.mutate({ name, url: `${world.receiver.url}/mended` });

  expect(await breakerOf(world)).toBeNull();
  expect(world.receiver.bodies.toSorted()).toEqual([...numbered(5, "opens "), "waits"]);
});

test("a reset through another process resumes deliveries without waiting for a probe", async () => {
  await using world = await createWorld();
  const web = await world.addProcess("web");
  await openBreaker(world);
  await world.put(name, "waits");
  await world.runUntilIdle();

  expect(await web.api.endpoints.resetBreaker.mutate({ name })).toEqual({ wasOpen: true });

  expect((await world.receiver.received(1)).text).toBe("waits");
});

test("an endpoint that is down for three days loses none of 10,000 messages, and is drained when it returns", async () => {
  await using world = await createWorld();
  await world.webhookTrigger({ queue: name });
  world.receiver.respond = () => 503;
  const bodies = numbered(10_000);
  for (let from = 0; from < bodies.length; from += 1000) await world.put(name, ...bodies.slice(from, from + 1000));
  await world.runUntilIdle();
  const beforeOpening = world.receiver.requests.splice(0);

  for (let hour = 0; hour < 72; hour++) await world.advance(3600);
  const probes = world.receiver.requests.splice(0).map(({ text }) => text);
  world.receiver.respond = () => 200;
  await world.advance(60);
  await world.advance(86_400);

  const dead = (await world.drain("SYSTEM.DEAD.LETTER")).map(({ body }) => String(body));
  expect(beforeOpening.length).toBeLessThanOrEqual(128 + 4);
  expect(probes).toHaveLength(72);
  expect(probes).toEqual(expect.arrayContaining(dead));
  expect([...world.receiver.bodies, ...dead].toSorted()).toEqual(bodies.toSorted());
  expect(await world.depth(name)).toBe(0);
});

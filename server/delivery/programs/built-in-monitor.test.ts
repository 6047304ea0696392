import { Webhook } from "standardwebhooks";
import { expect, test } from "vitest";
import { createWorld, type World } from "../../../test/world.ts";

const DEFAULT = "SYSTEM.DEFAULT.INITIATION.QUEUE";

async function endpointProcess(world: World, type: "first" | "every" = "first") {
  const endpoint = await world.api.endpoints.put.mutate({
    name: "shop",
    url: world.receiver.url,
    retry: { delaysSeconds: [100] },
  });
  await world.rest("PUT", "/v1/processes/load", { endpoint: "shop", userData: "nightly" });
  await world.queue("batch", { triggering: { type, process: "load" } });
  return endpoint;
}

test("an endpoint process is called with the signed trigger message, and the timeline shows it", async () => {
  await using world = await createWorld();
  const { secret } = await endpointProcess(world);

  const [id] = await world.put("batch", "one", "two");
  const { text, headers } = await world.receiver.received(1);
  await world.runUntilIdle();

  expect(new Webhook(secret).verify(text, headers)).toMatchObject({
    queue: "batch",
    process: "load",
    userData: "nightly",
  });
  expect(world.receiver.requests).toHaveLength(1);
  expect(await world.depth(DEFAULT)).toBe(0);
  const { events } = (await world.rest("GET", `/v1/messages/${id}/timeline`)).body;
  expect(events).toContainEqual(expect.objectContaining({ type: "triggerEvent", process: "load", cause: "arrival" }));
  expect(events).toContainEqual(expect.objectContaining({ type: "attempt", endpoint: "shop" }));
});

test("a call is retried by the endpoint's policy across a restart, and `first` does not fire meanwhile", async () => {
  await using world = await createWorld();
  await endpointProcess(world);
  world.receiver.answer(500, 500);
  await world.put("batch", "one");
  await world.advance(90);
  expect(world.receiver.requests).toHaveLength(1);

  await world.restart();
  await world.advance(21);

  const ids = world.receiver.requests.map(({ headers }) => headers["webhook-id"]);
  expect(ids).toEqual([ids[0], ids[0]]);
  expect(await world.drain("SYSTEM.DEAD.LETTER")).toMatchObject([
    { class: "trigger", deadLetter: { reason: "retriesExhausted" } },
  ]);
});

test("a paused endpoint's trigger messages wait, and hold up none for a program on the same queue", async () => {
  await using world = await createWorld();
  await endpointProcess(world, "every");
  await world.rest("PATCH", "/v1/endpoints/shop", { paused: true });
  await world.api.processes.put.mutate({ name: "work", program: "worker" });
  await world.queue("jobs", { triggering: { process: "work" } });
  await world.put("batch", "one", "two");
  await world.put("jobs", "three");
  await world.runUntilIdle();
  expect(await world.depth(DEFAULT)).toBe(2);

  await world.receive(DEFAULT, { max: 1 });
  await world.runUntilIdle();
  expect(await world.drain(DEFAULT)).toMatchObject([{ command: { program: "worker" } }]);
  expect(world.receiver.requests).toHaveLength(0);
  await world.rest("PATCH", "/v1/endpoints/shop", { paused: false });
  await world.advance(2);

  expect(world.receiver.requests).toHaveLength(2);
});

test("a peek trigger on the default initiation queue sees what the built-in monitor takes", async () => {
  await using world = await createWorld();
  await endpointProcess(world);
  await world.webhookTrigger({ name: "audit", queue: DEFAULT, processing: "peek" });

  await world.put("batch", "one");
  await world.runUntilIdle();

  expect(world.receiver.requests.map(({ path }) => path)).toEqual(["/audit", "/"]);
  expect(await world.depth(DEFAULT)).toBe(0);
});

test.each([null, "own.init"])(
  "the channel initiator serves a transmission queue through %s, with no process",
  async (initiationQueue) => {
    await using world = await createWorld();
    await world.queue("own.init");
    await world.queue("EDGE", { type: "transmission", triggering: { initiationQueue } });

    const [id] = await world.put("orders@EDGE", "one");

    const status = await world.api.triggering.status.query({ name: "EDGE" });
    expect(status.lastFired?.messageId).toBe(id);
    expect(await world.depth(status.initiationQueue ?? "")).toBe(0);
  },
);

test("a dead-lettered call is made again by a redrive, with the same webhook-id", async () => {
  await using world = await createWorld();
  await endpointProcess(world, "every");
  world.receiver.answer(500, 500);
  await world.put("batch", "one");
  await world.advance(111);

  await world.rest("POST", "/v1/queues/SYSTEM.DEAD.LETTER/redrive", {});
  const { headers } = await world.receiver.received(3);
  await world.runUntilIdle();

  expect(headers["webhook-id"]).toBe(world.receiver.requests[0]?.headers["webhook-id"]);
  expect(await world.depth(DEFAULT)).toBe(0);
});

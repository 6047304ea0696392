import { afterAll, beforeAll, expect, test } from "vitest";
import { publish, subscribe } from "../topics.ts";
import { createWorld, type World } from "../world.ts";

/** These move the clock by days or need other settings, and so cannot share the other incidents' world. */
let world: World;

beforeAll(async () => {
  world = await createWorld({ env: { SIGNALBOX_ALLOW_CUSTOMER_NETWORKS: "" } });
  await world.api.topics.put.mutate({ name: "events" });
});
afterAll(() => world[Symbol.asyncDispose]());

async function causeOf(label: string, customer?: string) {
  const [id = ""] = await publish(world, { body: "{}", label, customer });
  await world.advance(2);
  return (await world.api.tracing.timeline.query({ id })).causes[0];
}

test("a customer's webhook at a private address names the setting that would allow it", async () => {
  await world.api.customers.put.mutate({ name: "acme" });
  await subscribe(world, "private", { customer: "acme", labels: ["private"] });

  expect(await causeOf("private", "acme")).toMatchObject({
    subscription: "private",
    summary: expect.stringMatching(/not a public address.*SIGNALBOX_ALLOW_CUSTOMER_NETWORKS\.$/),
  });
});

test("a subscription that failed for five days is said to be switched off", async () => {
  await subscribe(world, "ill", { labels: ["ill"] }, { retry: { delaysSeconds: [] } });
  world.receiver.respond = () => 400;
  for (const seconds of [5, 5 * 86_400, 5]) {
    await publish(world, { body: "{}", label: "ill" });
    await world.advance(5);
    await world.advance(seconds);
  }

  expect(await causeOf("ill")).toMatchObject({
    kind: "switchedOff",
    summary: expect.stringContaining("when it had failed for five days"),
    fixes: [{ type: "editSubscription" }, { type: "resumeSubscription" }, { type: "skip", subscription: "ill" }],
  });
});

test("a copy that waits among the webhooks that hang says so", async () => {
  await subscribe(world, "slow", { labels: ["slow"] }, { timeoutSeconds: 1 });
  world.receiver.respond = () => "hold";
  const calls = world.receiver.requests.length;
  await publish(world, { body: "{}", label: "slow" });
  await world.receiver.received(calls + 1);
  world.clock.advance(1000);
  await world.advance(3);
  world.receiver.respond = () => 200;

  // The clock stands still, so its turn among those that hang does not come.
  const [id = ""] = await publish(world, { body: "{}", label: "slow" });

  await expect
    .poll(async () => (await world.api.tracing.timeline.query({ id })).causes[0]?.summary)
    .toContain('the last call to the subscription "slow" timed out, and webhooks that hang share');
});

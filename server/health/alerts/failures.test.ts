import { afterAll, beforeAll, expect, test } from "vitest";
import { sendGithubEvent } from "../../../test/github-event.ts";
import { addManagers, link } from "../../../test/links.ts";
import { createWorld, type World } from "../../../test/world.ts";
import type { AlertSettings } from "../../catalog/settings/alert.ts";
import type { AlertEvent } from "./alert-event.ts";

let world: World;
const answers = new Map<string, number>();
beforeAll(async () => {
  world = await createWorld();
  world.receiver.respond = ({ path }) => answers.get(path.slice(1)) ?? 200;
  await world.api.endpoints.put.mutate({ name: "pager", url: `${world.receiver.url}/pager` });
});
afterAll(() => world[Symbol.asyncDispose]());

/** Makes an alert, and gives a function that tells what it has sent. */
async function alertOn(type: AlertSettings["type"], match: string): Promise<() => string[]> {
  const name = `${type}-${match.replace(/\W/g, "")}`;
  await world.api.alerts.put.mutate({ name, type, match, endpoint: "pager" });
  return () =>
    world.receiver.requests
      .flatMap(({ path, text }) => (path === "/pager" ? [JSON.parse(text) as AlertEvent] : []))
      .flatMap((event) => (event.alert === name ? event.type.replace("alert.", "") : []));
}

async function watch(rounds: number): Promise<void> {
  for (let round = 0; round < rounds; round++) await world.advance(10);
}

test("404, 500 behind a serialized trigger and 410 all fire, and only a call that succeeds recovers", async () => {
  const statuses = { "e.missing": 404, "e.serial": 500, "e.gone": 410 };
  const sent = [];
  for (const [queue, status] of Object.entries(statuses)) {
    answers.set(queue, status);
    const endpoint = { retry: { delaysSeconds: Array(30).fill(5) } };
    await world.webhookTrigger({ queue, serialized: status === 500, endpoint });
    sent.push(await alertOn("endpointFailing", queue), await alertOn("breakerOpen", queue));
    await world.put(queue, "one");
  }
  await watch(4);
  expect(sent.map((types) => types())).toEqual(Array(6).fill(["firing"]));

  for (const queue of Object.keys(statuses)) answers.set(queue, 401);
  await world.api.endpoints.patch.mutate({ name: "e.gone", paused: false });
  await watch(2);
  expect(sent.map((types) => types())).toEqual(Array(6).fill(["firing"]));

  answers.clear();
  await watch(3);
  expect(sent.map((types) => types())).toEqual(Array(6).fill(["firing", "recovered"]));
});

test("a breaker that closes because 500 has turned to 401 is no recovery", async () => {
  answers.set("turned", 500);
  await world.webhookTrigger({ queue: "turned" });
  const sent = await alertOn("breakerOpen", "turned");
  await world.put("turned", "1", "2", "3", "4", "5", "6");
  await watch(1);
  expect((await world.api.endpoints.health.query({ name: "turned" })).status).toBe("down");

  answers.set("turned", 401);
  await watch(3);

  expect((await world.api.endpoints.health.query({ name: "turned" })).status).toBe("failing");
  expect(sent()).toEqual(["firing"]);
});

test("a channel whose far end is down fires, and recovers when messages cross", async () => {
  await addManagers(world, { HQ: null });
  await world.queue("far", { manager: "HQ" });
  const { name } = await link(world, "main", "HQ");
  const sent = [await alertOn("channelRetrying", `${name}@main`), await alertOn("channelStopped", `${name}@main`)];
  await world.api.channels.stop.mutate({ name, manager: "HQ" });
  await world.put("far@HQ", "one");
  await watch(4);
  expect(sent.map((types) => types())).toEqual([["firing"], ["firing"]]);

  await world.api.channels.start.mutate({ name });
  await watch(1);
  expect(sent.map((types) => types())).toEqual([["firing"], ["firing"]]);

  await world.api.channels.start.mutate({ name, manager: "HQ" });
  await watch(2);
  expect(sent.map((types) => types())).toEqual(Array(2).fill(["firing", "recovered"]));
});

test("a refusing source fires, and recovers when it accepts a request, not when its secret is changed", async () => {
  await world.queue("events");
  const { url } = await world.api.sources.put.mutate({
    name: "hub",
    provider: "github",
    queue: "events",
    secret: "old",
  });
  const sent = await alertOn("sourceRefusing", "hub");
  await sendGithubEvent(url, "new");
  await watch(1);
  await world.api.sources.patch.mutate({ name: "hub", secret: "new" });
  await watch(1);
  expect(sent()).toEqual(["firing"]);

  await sendGithubEvent(url, "new");
  await watch(1);
  expect(sent()).toEqual(["firing", "recovered"]);
});

test("a disabled alert gives up what it had still to send", async () => {
  await world.queue("slow");
  await world.api.endpoints.put.mutate({ name: "asleep", url: `${world.receiver.url}/asleep`, paused: true });
  const alert = { name: "slow", kind: "alert" } as const;
  await world.api.alerts.put.mutate({
    name: "slow",
    type: "oldestAge",
    match: "slow",
    ageSeconds: 1,
    endpoint: "asleep",
  });
  await world.put("slow", "one");
  await watch(2);
  expect(await world.api.monitoring.status.query(alert)).toMatchObject({
    state: "firing",
    also: [{ state: "cannotNotify" }],
  });

  await world.api.alerts.patch.mutate({ name: "slow", enabled: false });
  await world.api.endpoints.patch.mutate({ name: "asleep", paused: false });
  await watch(2);

  expect(world.receiver.requests.filter(({ path }) => path === "/asleep")).toEqual([]);
  expect((await world.api.alerts.notifications.query({ alert: "slow" })).notifications).toMatchObject([
    { state: "failed", error: "The alert has been disabled." },
  ]);
});

test.each<[AlertSettings["type"], string, string]>([
  ["oldestAge", "ordrs*", 'No ordinary queue matches "ordrs*". Did you mean "orders"?'],
  ["deadLetters", "orders", 'No dead-letter or backout queue matches "orders".'],
])("an alert for %s on %s says that it matches nothing", async (type, match, message) => {
  await world.queue("orders");

  const { warnings } = await world.api.alerts.put.mutate({ name: "blind", type, match });

  expect(warnings).toEqual([{ field: "match", message }]);
  expect(await world.api.monitoring.status.query({ kind: "alert", name: "blind" })).toMatchObject({
    state: "matchesNothing",
    summary: expect.stringContaining(message),
  });
});

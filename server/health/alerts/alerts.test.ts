import { expect, test } from "vitest";
import { MailServer } from "../../../test/mail-server.ts";
import { numbered, signedWith } from "../../../test/webhook-checks.ts";
import { createWorld, type World } from "../../../test/world.ts";
import { inTransaction } from "../../platform/in-transaction.ts";
import type { AlertEvent } from "./alert-event.ts";
import { watchAlerts } from "./watch-alerts.ts";

async function pager(world: World) {
  const { secret } = await world.api.endpoints.put.mutate({ name: "pager", url: `${world.receiver.url}/pager` });
  const calls = () => world.receiver.requests.filter(({ path }) => path === "/pager");
  const events = () => calls().map(({ text }) => JSON.parse(text) as AlertEvent);
  return { secret, calls, events, types: () => events().map(({ type }) => type) };
}

/** One round takes a sample, and the next judges it. */
async function watch(world: World, rounds = 2) {
  for (let round = 0; round < rounds; round++) await world.advance(10);
}

async function expireOne(world: World) {
  await world.queue("orders");
  await world.put("orders", { body: "late", ttlSeconds: 1 });
  await world.advance(2);
}

test("1,000 messages that exhaust their retries make one alert, by webhook and by mail, with three workers", async () => {
  await using smtp = await MailServer.start();
  await using world = await createWorld({ env: { SIGNALBOX_SMTP_URL: smtp.url } });
  await world.addProcess("worker");
  await world.addProcess("worker");
  const { secret, calls, events, types } = await pager(world);
  await world.api.alerts.put.mutate({
    name: "lost",
    type: "deadLetters",
    endpoint: "pager",
    emails: ["ops@example.com"],
  });
  await world.webhookTrigger({ queue: "orders", endpoint: { retry: { delaysSeconds: [] } } });
  world.receiver.respond = ({ path }) => (path === "/pager" ? 200 : 400);

  for (const half of ["a", "b"]) {
    await world.put("orders", ...numbered(500, half));
    await watch(world);
  }

  expect(await world.depth("SYSTEM.DEAD.LETTER")).toBe(1000);
  const link = `/queues/SYSTEM.DEAD.LETTER`;
  expect(events()).toMatchObject([
    { type: "alert.firing", alert: "lost", tenant: "acme", link: expect.stringContaining(link) },
  ]);
  expect(calls().every((call) => signedWith(secret, call))).toBe(true);
  expect(smtp.mails).toEqual([{ to: ["ops@example.com"], text: expect.stringContaining(link) }]);
  expect((await world.api.monitoring.overview.query({})).alerts).toMatchObject([{ name: "lost", count: 1 }]);

  await world.drain("SYSTEM.DEAD.LETTER");
  await watch(world);

  expect(types()).toEqual(["alert.firing", "alert.recovered"]);
  expect(smtp.mails.map(({ text }) => /Subject: (.*)/.exec(text)?.[1])).toEqual([
    "[acme] Firing: lost",
    "[acme] Recovered: lost",
  ]);
  expect((await world.api.alerts.get.query({ name: "lost" })).firing).toBeNull();
});

test("an alert's loopback URL is refused like any webhook's, and that server sees nothing", async () => {
  await using world = await createWorld({ env: { SIGNALBOX_ALLOW_NETWORKS: "" } });
  await pager(world);
  await world.api.alerts.put.mutate({
    name: "lost",
    type: "deadLetters",
    endpoint: "pager",
    emails: ["ops@example.com"],
  });

  await expireOne(world);
  await watch(world);

  expect(world.receiver.connections).toBe(0);
  expect((await world.api.alerts.notifications.query({})).notifications).toMatchObject([
    { via: "mail", state: "sending", error: expect.stringContaining("SIGNALBOX_SMTP_URL") },
    { via: "webhook", state: "sending", error: expect.stringContaining("SIGNALBOX_ALLOW_NETWORKS") },
  ]);
});

test("a notification that fails is retried under one id, also after a restart, and the recovery waits behind it", async () => {
  await using world = await createWorld();
  const { calls, types } = await pager(world);
  await world.api.alerts.put.mutate({ name: "lost", type: "deadLetters", endpoint: "pager" });
  world.receiver.answer(503, 503);

  await expireOne(world);
  await watch(world, 1);
  await world.drain("SYSTEM.DEAD.LETTER");
  await world.restart();
  await watch(world, 5);

  expect(types()).toEqual(["alert.firing", "alert.firing", "alert.firing", "alert.recovered"]);
  expect(new Set(calls().map(({ headers }) => headers["webhook-id"])).size).toBe(2);
});

test("what a killed worker had fired, or had begun to send, is sent once by the next", async () => {
  await using world = await createWorld();
  const { types } = await pager(world);
  await world.restart("web");
  await world.api.alerts.put.mutate({ name: "stopped", type: "channelStopped", endpoint: "pager" });
  await world.queue("EDGE", { type: "transmission" });
  await world.api.channels.put.mutate({ name: "TO.EDGE", type: "sender", transmissionQueue: "EDGE" });
  await world.api.channels.stop.mutate({ name: "TO.EDGE" });
  // What a worker leaves when it dies between claiming a notification and sending it.
  await watchAlerts(world.services, { transaction: (work) => inTransaction(world.services.pool, "begin", work) });
  await world.services.prisma.alertNotification.updateMany({
    data: { attempts: 1, dueAt: world.clock.now() + 90_000 },
  });

  await world.addProcess("worker");
  await watch(world);
  expect(types()).toEqual([]);
  await world.advance(90);
  await watch(world);

  expect(types()).toEqual(["alert.firing"]);
});

test("old messages fire for the queues that match, together, and each queue recovers by itself", async () => {
  await using world = await createWorld();
  const { events } = await pager(world);
  await world.api.alerts.put.mutate({
    name: "slow",
    type: "oldestAge",
    ageSeconds: 60,
    match: "orders.*",
    endpoint: "pager",
  });
  for (const queue of ["orders.eu", "orders.us", "archive"]) {
    await world.queue(queue);
    await world.put(queue, "waiting");
  }

  await watch(world, 5);
  expect(events()).toEqual([]);
  await watch(world);
  await world.drain("orders.eu");
  await watch(world);

  expect(events().map(({ type, subjects }) => [type, ...subjects.map(({ name }) => name)])).toEqual([
    ["alert.firing", "orders.eu", "orders.us"],
    ["alert.recovered", "orders.eu"],
  ]);
});

test("an open breaker fires, and recovers when a probe gets through", async () => {
  await using world = await createWorld();
  const { events, types } = await pager(world);
  await world.api.alerts.put.mutate({ name: "down", type: "breakerOpen", endpoint: "pager" });
  await world.webhookTrigger({ queue: "orders" });
  world.receiver.respond = ({ path }) => (path === "/pager" ? 200 : 503);

  await world.put("orders", ...numbered(6));
  await watch(world);
  expect(events()).toMatchObject([
    { link: `${world.url}/t/acme/endpoints/orders`, subjects: [{ type: "breakerOpen" }] },
  ]);
  world.receiver.respond = () => 200;
  await world.advance(60);
  await watch(world);

  expect(types()).toEqual(["alert.firing", "alert.recovered"]);
});

test("an absent monitor fires only when it has been away for forSeconds", async () => {
  await using world = await createWorld();
  const { types } = await pager(world);
  await world.queue("INITQ");
  await world.api.processes.put.mutate({ name: "load", program: "load" });
  await world.queue("batch", { triggering: { process: "load", initiationQueue: "INITQ" } });
  await world.api.alerts.put.mutate({ name: "away", type: "monitorAbsent", forSeconds: 30, endpoint: "pager" });

  await watch(world, 3);
  expect(types()).toEqual([]);
  await watch(world, 1);
  await world.put("INITQ", "keeps the monitor's lease open");
  await world.receive("INITQ", { leaseSeconds: 600 });
  await watch(world, 1);

  expect(types()).toEqual(["alert.firing", "alert.recovered"]);
});

test("an alert needs its endpoint, and one that is made again fires afresh", async () => {
  await using world = await createWorld();
  const lost = { type: "deadLetters", endpoint: "pager" };
  expect((await world.rest("PUT", "/v1/alerts/lost", lost)).body).toMatchObject({ code: "invalid_reference" });
  const { types } = await pager(world);
  await world.rest("PUT", "/v1/alerts/lost", lost);
  expect((await world.rest("DELETE", "/v1/endpoints/pager")).body.detail).toContain('the alert "lost"');
  await expireOne(world);
  await watch(world, 1);

  await world.rest("DELETE", "/v1/alerts/lost");
  await world.rest("PUT", "/v1/alerts/lost", lost);
  await watch(world);

  expect(types()).toEqual(["alert.firing", "alert.firing"]);
});

test("notifications that have piled up for one recipient all go, in order, once it takes the first", async () => {
  await using world = await createWorld();
  const { types } = await pager(world);
  await world.api.endpoints.patch.mutate({ name: "pager", paused: true });
  await world.api.alerts.put.mutate({ name: "lost", type: "deadLetters", endpoint: "pager" });
  for (let time = 0; time < 3; time++) {
    await expireOne(world);
    await watch(world, 1);
    await world.drain("SYSTEM.DEAD.LETTER");
    await watch(world, 1);
  }

  await world.api.endpoints.patch.mutate({ name: "pager", paused: false });
  await world.advance(600);

  expect(types()).toEqual(Array(3).fill(["alert.firing", "alert.recovered"]).flat());
});

test("deleting an alert gives up its notifications that wait, and no other alert's", async () => {
  await using world = await createWorld();
  const { events } = await pager(world);
  await world.api.endpoints.patch.mutate({ name: "pager", paused: true });
  for (const name of ["gone", "kept"])
    await world.api.alerts.put.mutate({ name, type: "deadLetters", endpoint: "pager" });
  await expireOne(world);
  await watch(world);

  await world.api.alerts.delete.mutate({ name: "gone" });
  await world.api.endpoints.patch.mutate({ name: "pager", paused: false });
  await world.advance(600);

  expect(events().map(({ alert }) => alert)).toEqual(["kept"]);
  const { notifications } = await world.api.alerts.notifications.query({});
  expect(notifications.filter(({ event }) => event.alert === "gone")).toMatchObject([
    { state: "failed", error: "The alert has been deleted.", nextAttemptAt: null },
  ]);
});

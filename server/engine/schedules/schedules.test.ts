import { afterAll, afterEach, beforeAll, expect, test } from "vitest";
import { formatInZone } from "../../../common/format-in-zone.ts";
import { createWorld, type World } from "../../../test/world.ts";
import { isoTime } from "../../platform/clock.ts";
import { runDue } from "./run-schedule.ts";
import { readScheduleStates, type ScheduleState } from "./schedule-state.ts";

const HOUR = 3600;
let world: World;

beforeAll(async () => {
  world = await createWorld();
});
afterAll(() => world[Symbol.asyncDispose]());
afterEach(async () => {
  for (const { name } of (await world.api.schedules.list.query({})).schedules)
    await world.api.schedules.delete.mutate({ name });
});

/** An hourly schedule with a queue of its name, made one second after a full hour. Gives the time of the nth hour on. */
async function hourly(name: string, settings: object = {}): Promise<(hours: number) => string> {
  world.clock.advance(HOUR * 1000 - (world.clock.now() % (HOUR * 1000)) + 1000);
  await world.queue(name);
  await world.api.schedules.put.mutate({ name, cron: "0 * * * *", queue: name, body: "tick", ...settings });
  const start = world.clock.now() - 1000;
  return (hours) => isoTime(start + hours * HOUR * 1000);
}

const timesOn = async (queue: string): Promise<unknown[]> =>
  (await world.drain(queue)).map(({ headers }) => headers["schedule-time"]);
const said = (time: string): string => formatInZone(time, "UTC");
const show = (name: string) => world.api.schedules.get.query({ name });
const set = (name: string, changes: object) => world.api.schedules.patch.mutate({ name, ...changes });

async function status(name: string): Promise<string> {
  const { state, summary } = await world.api.monitoring.status.query({ kind: "schedule", name });
  return `${state}: ${summary}`;
}

test("a message has the schedule's properties, and tells rules, webhooks and its timeline what it is for", async () => {
  const at = await hourly("told", { label: "tick", group: "g", priority: 7, headers: { Team: "ops" } });
  await world.webhookTrigger({ queue: "told", conditions: ['headers["schedule"] == "told"'] });
  await world.advance(HOUR - 2);
  expect(world.receiver.requests).toEqual([]);
  await world.advance(1);

  expect(world.receiver.bodies).toEqual(["tick"]);
  expect(world.receiver.requests[0]?.headers).toMatchObject({
    ...{ "signalbox-label": "tick", "signalbox-group": "g", "signalbox-priority": "7", "signalbox-header-team": "ops" },
    "signalbox-header-schedule-time": at(1),
  });
  const { runs, nextTimes, words } = await show("told");
  expect([nextTimes[0], words]).toEqual([at(2), "Every hour, every day"]);
  const { body } = await world.rest("GET", `/v1/messages/${runs[0]?.messageId}/timeline`);
  expect(JSON.stringify(body)).toContain(`by the schedule \\"told\\". It is for ${at(1)}.`);
  expect(await status("told")).toBe(`working: It put its message for ${said(at(1))}.`);
});

test("after an outage it puts the latest missed time, and says how many it skipped", async () => {
  const at = await hourly("outage");
  await world.restart("web");
  await world.advance(5.5 * HOUR);
  expect(await status("outage")).toMatch(`overdue: It has not put its message for ${said(at(1))}`);
  await world.restart();
  await world.runUntilIdle();

  const headers = { schedule: "outage", "schedule-time": at(5), "schedule-skipped": "4" };
  expect(await world.drain("outage")).toMatchObject([{ headers }]);
  expect(await show("outage")).toMatchObject({ nextAt: at(6), runs: [{ time: at(5), skipped: 4 }] });
});

test.each([
  ["full", { maxDepth: 0 }, /is full/],
  ["inhibited", { putEnabled: false }, /are inhibited/],
  ["missing", undefined, /There is no queue "missing"/],
])(
  "a queue that is %s shows in the status and alerts, and the time is put once it can be",
  async (name, settings, cause) => {
    const at = await hourly(name);
    await world.api.alerts.put.mutate({ name, type: "scheduleLate", match: name });
    await (settings ? world.queue(name, settings) : world.api.queues.delete.mutate({ name, force: true }));
    await world.advance(HOUR);
    expect(await status(name)).toMatch(cause);
    await world.advance(HOUR);
    expect(await status(name)).toMatch(
      `cannotPut: It has not put its message for ${said(at(2))}, has skipped 1 earlier time`,
    );
    expect(JSON.stringify(await world.api.monitoring.overview.query({}))).toContain("cannotPut");
    expect(await world.api.monitoring.status.query({ kind: "alert", name })).toMatchObject({ state: "firing" });

    await world.queue(name);
    await world.advance(60);
    expect(await world.drain(name)).toMatchObject([{ headers: { "schedule-time": at(2), "schedule-skipped": "1" } }]);
    expect(await status(name)).toMatch(/^working/);
  },
);

test("enabling and editing fire neither for past times nor for one time twice", async () => {
  const at = await hourly("edited", { enabled: false });
  await world.advance(3 * HOUR);
  await set("edited", { enabled: true });
  await world.advance(HOUR - 1);
  for (const change of [{ body: "new" }, { cron: "0,30 * * * *" }, { enabled: false }, { enabled: true }]) {
    await set("edited", change);
    await world.runUntilIdle();
  }
  // Even through a process whose clock is behind.
  world.clock.advance(-5000);
  await set("edited", { cron: "@hourly" });
  await world.advance(10);
  expect(await timesOn("edited")).toEqual([at(4)]);
});

test("a time that is owed survives an edit, and one that disabling drops is listed", async () => {
  const at = await hourly("owed");
  await world.queue("shut", { putEnabled: false });
  await set("owed", { queue: "shut" });
  await world.advance(HOUR);
  await set("owed", { cron: "0,30 * * * *", queue: "owed" });
  await world.runUntilIdle();
  expect(await timesOn("owed")).toEqual([at(1)]);

  await set("owed", { queue: "shut" });
  await world.advance(HOUR);
  await set("owed", { enabled: false });
  await set("owed", { enabled: true, queue: "owed" });
  await world.runUntilIdle();
  expect(await timesOn("owed")).toEqual([]);
  expect((await show("owed")).runs[0]).toMatchObject({ time: at(2), skipped: 1, messageId: null });
});

test("it can be run by hand, also while disabled, but not once somebody has changed it", async () => {
  await hourly("manual", { enabled: false, body: "", bodyBase64: "/wA=" });
  const { etag } = await show("manual");
  const { id } = await world.api.schedules.run.mutate({ name: "manual", ifMatch: etag });
  expect(await world.drain("manual")).toMatchObject([
    { id, bodyBase64: "/wA=", headers: { "schedule-manual": "true" } },
  ]);
  expect((await set("manual", { label: "new" })).runs).toMatchObject([{ messageId: id, by: "test" }]);
  await expect(world.api.schedules.run.mutate({ name: "manual", ifMatch: etag })).rejects.toThrow(/changed/);
});

test("it puts to a topic and to a remote queue", async () => {
  const at = await hourly("fanned");
  await world.api.topics.put.mutate({ name: "ticks" });
  await world.api.subscriptions.put.mutate({ name: "all", topic: "ticks", queue: "fanned" });
  await world.queue("FAR", { type: "transmission" });
  await set("fanned", { queue: "ticks" });
  await world.api.schedules.put.mutate({ name: "far", cron: "@hourly", queue: "jobs@FAR" });
  await world.advance(HOUR);
  expect([await timesOn("fanned"), await world.depth("FAR")]).toEqual([[at(1)], 1]);
});

test("it is exported with the configuration, and a file that makes it again has it run", async () => {
  const at = await hourly("filed", { timeZone: "Europe/Berlin", headers: { team: "ops" } });
  const { file } = await world.api.configuration.export.query({});
  await world.api.schedules.delete.mutate({ name: "filed" });
  await world.advance(HOUR);
  await world.api.configuration.import.mutate({ file });
  await world.advance(HOUR);
  expect(await world.drain("filed")).toMatchObject([
    { body: "tick", headers: { team: "ops", "schedule-time": at(2) } },
  ]);
  expect(await show("filed")).toMatchObject({ timeZone: "Europe/Berlin" });
});

test("whoever saves or runs one must be allowed to send to its queue, behind an alias, and to its replyTo", async () => {
  await hourly("secret");
  await world.queue("open");
  await world.queue("open.alias", { type: "alias", target: "secret" });
  const { api } = await world.withToken([
    { queues: "*", permissions: ["manage"] },
    { queues: "open*", permissions: ["send"] },
  ]);
  const save = (settings: object) =>
    api.schedules.put.mutate({ name: "s", cron: "@daily", queue: "open", ...settings });
  const lacks = /lacks the "send" permission on the queue "secret"/;
  for (const settings of [{ queue: "secret" }, { queue: "open.alias" }, { replyTo: "secret" }])
    await expect(save(settings)).rejects.toThrow(lacks);
  await expect(api.schedules.patch.mutate({ name: "secret", body: "mine" })).rejects.toThrow(lacks);
  await expect(api.schedules.run.mutate({ name: "secret" })).rejects.toThrow(lacks);

  await expect(save({ headers: { "Schedule-Time": "x" } })).rejects.toThrow(/the schedule itself sets/);
  await expect(save({ body: "a", bodyBase64: "YQ==" })).rejects.toThrow(/one of body and bodyBase64/);
  await expect(save({ customer: "nobody" })).rejects.toThrow(/no customer "nobody"/);
  expect(await save({})).toMatchObject({ timeZone: "UTC" });
});

test("three workers that all believe a time to be theirs, and then try it again, put one message", async () => {
  await Promise.all([world.addProcess(), world.addProcess()]);
  const at = await hourly("raced");
  const { tenantId } = world.scope;
  const schedule = (await world.services.catalogs.fresh(tenantId)).get("schedule", { name: "raced", manager: "main" });
  for (let hour = 1; hour <= 5; hour++) {
    const state = (await readScheduleStates(world.services.pool, tenantId, [schedule.id])).get(schedule.id);
    world.clock.advance(HOUR * 1000);
    const race = () =>
      Promise.all(world.servers.map(({ services }) => runDue(services, schedule, state as ScheduleState)));
    await race();
    await race();
    await world.runUntilIdle();
  }
  expect(await timesOn("raced")).toEqual([1, 2, 3, 4, 5].map(at));
});

import { readFile } from "node:fs/promises";
import pg from "pg";
import { Webhook } from "standardwebhooks";
import { afterAll, beforeAll, expect, test } from "vitest";
import { migrate } from "../../server/platform/migrate.ts";
import { MonitorProcess } from "../monitor-process.ts";
import { DEAD, finishJob, peekAll, peekBodies } from "../recovery.ts";
import { TenantClient } from "../tenant-client.ts";
import { TestClock } from "../test-clock.ts";
import { createWorld, type World } from "../world.ts";
import { DUMP_FILE, describeEvents, NOTES_FILE, type Notes, RECEIVER_URL } from "./fixture.ts";

// These tests are one story on one database, told in order. work-in-progress.ts says how each message was left.

const notes: Notes = JSON.parse(await readFile(NOTES_FILE, "utf8"));
const idOf = (body: string): string => notes.ids[body] as string;
/** Past every retry, lease, delay and short time to live in the fixture. */
const LATER_SECONDS = 900;

let world: World;
let shop: TenantClient;
let depot: TenantClient;

async function restoreAndMigrate(databaseUrl: string, receiverUrl: string): Promise<void> {
  const client = new pg.Client(databaseUrl);
  await client.connect();
  await client.query("drop schema if exists public, pgboss cascade; create schema public");
  await client.query((await readFile(DUMP_FILE, "utf8")).replaceAll(RECEIVER_URL, receiverUrl));
  await client.end();
  await migrate(databaseUrl);
}

beforeAll(async () => {
  const clock = new TestClock();
  clock.advance(notes.stoppedAt - clock.now());
  world = await createWorld({ clock, prepare: restoreAndMigrate });
  shop = new TenantClient(() => world.url, notes.tokens.shop, world.receiver);
  depot = new TenantClient(() => world.url, notes.tokens.depot, world.receiver);
  await world.runUntilIdle();
});
afterAll(() => world[Symbol.asyncDispose]());

function callsTo(path: string): string[] {
  return world.receiver.requests.filter((request) => request.path === `/${path}`).map(({ text }) => text);
}

async function drained(queue: string): Promise<unknown[]> {
  return (await shop.drain(queue)).map(({ body }) => body);
}

function timelineOf(body: string) {
  return shop.api.tracing.timeline.query({ id: idOf(body) });
}

test("the upgrade itself calls nobody, and every wait goes on", async () => {
  expect(world.receiver.bodies).toEqual([]);
  const queues = { orders: 2, payments: 2, parked: 5, grouped: 3, serial: 3, inbox: 6, init: 4, delayed: 1, DEPOT: 3 };
  for (const [name, depth] of Object.entries(queues)) expect(await shop.depth(name), name).toBe(depth);
  expect(await peekBodies(shop, "receipts")).toEqual([]);
});

test("a lease still holds its message and its group, and its receipt still acks", async () => {
  expect(await drained("inbox")).toEqual(["ready and urgent", "ready"]);

  await shop.ack("inbox", { receipt: notes.receipts.reader, manager: "main" });

  expect(await drained("inbox")).toEqual(["behind the lease"]);
});

test("a monitor that was running a command can still report its end", async () => {
  const run = { name: "init", host: "old-host", receipt: notes.receipts.monitor };

  await shop.api.triggering.runEnded.mutate({ ...run, outcome: "succeeded", exitCode: 0 });

  expect(await shop.depth("init")).toBe(3);
});

test("triggering that has fired does not fire again for the same messages", async () => {
  const started = await shop.drain("starts");
  await shop.put("jobs", "job3").then(() => shop.put("rows", "row3"));
  await world.runUntilIdle();

  expect(started.map(({ body = "" }) => JSON.parse(body).queue)).toEqual(["jobs", "rows"]);
  expect(await drained("starts")).toEqual([]);
  expect(await drained("jobs")).toEqual(["job1", "job2", "job3"]);
  expect(await drained("rows")).toEqual(["row1", "row2", "row3"]);
});

test("an idempotency key still gives its first message", async () => {
  expect(await shop.put("keyed", { body: "keyed", idempotencyKey: "once" })).toEqual([idOf("keyed")]);
  await expect(shop.put("keyed", { body: "other", idempotencyKey: "once" })).rejects.toThrow(/different body/);
  expect(await drained("keyed")).toEqual(["keyed"]);
});

test("a batch in doubt arrives once, before what came after it", async () => {
  await shop.api.channels.pair.mutate({ name: "main.DEPOT", url: world.url, credential: notes.channelCredential });
  await shop.api.channels.start.mutate({ name: "main.DEPOT" });
  await world.runUntilIdle();

  const arrived = await depot.drain("in", "DEPOT");
  expect(arrived.map(({ body }) => body)).toEqual(["crossed", "in doubt1", "in doubt2", "not sent yet"]);
});

test("a redrive that was under way puts each of its messages back once", async () => {
  expect(await shop.api.recovery.job.query({ id: notes.jobId })).toMatchObject({ status: "running" });

  await finishJob(world, notes.jobId, shop);

  expect(await shop.api.recovery.job.query({ id: notes.jobId })).toMatchObject({ status: "done", done: 8, skipped: 0 });
  expect(await drained("bulk")).toEqual(Array.from({ length: 8 }, (_, n) => `bulk${n}`));
});

test("when the retries are due, only the actions that had not finished run", async () => {
  await world.advance(LATER_SECONDS);

  expect(callsTo("mail").sort()).toEqual(["order1", "order2"]);
  expect(callsTo("ship").sort()).toEqual(["order1", "order2"]);
  expect([...callsTo("bill"), ...callsTo("reserve")]).toEqual([]);
  expect((await drained("audit")).sort()).toEqual(["order1", "order2"]);
});

test("a transaction that was rolled back runs whole, and forwards once", async () => {
  expect(callsTo("charge")).toEqual(["payment1", "payment2"]);
  expect(callsTo("notify")).toEqual(["payment1", "payment2"]);
  expect(await drained("receipts")).toEqual(["payment1", "payment2"]);
});

test("a group and a serialized queue go on from the message that had failed", () => {
  expect(callsTo("grouped")).toEqual(["a1", "a2", "a3"]);
  expect(callsTo("serial")).toEqual(["s1", "s3 urgent", "s2"]);
});

test("delays, leases and times to live end", async () => {
  const returned = await shop.drain("inbox");

  expect(returned).toMatchObject(["abandoned", "released"].map((body) => ({ body, backoutCount: 1 })));
  expect(callsTo("delayed")).toEqual(["delayed"]);
  expect(await drained("expiring")).toEqual(["lasts"]);
});

test("parked messages go out in order, signed with the old secret, once their endpoint is resumed", async () => {
  expect(callsTo("parked")).toEqual([]);

  await shop.rest("PATCH", "/v1/endpoints/parked", { paused: false });
  await world.advance(2);

  expect(callsTo("parked").sort()).toEqual(["p1", "p2", "p3", "parked alone"]);
  expect(callsTo("parked").filter((body) => body !== "parked alone")).toEqual(["p1", "p2", "p3"]);
  for (const { text, headers } of world.receiver.requests.filter(({ path }) => path === "/parked")) {
    const sentAt = new Date(Number(headers["webhook-timestamp"]) * 1000);
    expect(headers["webhook-signature"]).toBe(
      new Webhook(notes.signingSecret).sign(`${headers["webhook-id"]}`, sentAt, text),
    );
  }
});

test("a peek trigger makes the calls that it owed, and leaves its messages to readers", async () => {
  expect(callsTo("watched").sort()).toEqual(["retried and gone", "retried and kept"]);
  expect(await drained("watched")).toEqual(["peeked", "retried and kept"]);
});

test("an unmatched message can be read, or be taken up after an edit", async () => {
  const read = await shop.receive("sorted", { max: 1 });
  await shop.ack("sorted", ...read);
  await shop.rest("PATCH", "/v1/rules/sorted", { conditions: [] });
  await world.runUntilIdle();

  expect(read).toMatchObject([{ body: "unmatched and read" }]);
  expect(callsTo("sorted")).toEqual(["unmatched until an edit"]);
});

test("a trigger message whose call had failed is delivered", async () => {
  expect(callsTo("start").map((text) => JSON.parse(text).queue)).toEqual(["tasks"]);
  expect(await drained("tasks")).toEqual(["task"]);
});

test("queued commands run, each once", async () => {
  await using monitor = await MonitorProcess.start(shop, "init", "--allow", "cat");
  await expect.poll(() => shop.depth("init"), { timeout: 60_000 }).toBe(0);
  await monitor.stop();

  for (const body of ["run failed", "queued1", "queued2"]) {
    const successes = (await timelineOf(body)).events.filter((it) => it.type === "runEnded" && it.exitCode === 0);
    expect(successes, body).toMatchObject([{ output: body }]);
  }
});

test("a dead letter keeps its reason, and its redrive runs only the action that had failed", async () => {
  const dead = (await peekAll(shop, DEAD)).map(({ body, deadLetter }) => `${body}: ${deadLetter?.reason}`);
  expect(dead.sort()).toEqual(["dead: retriesExhausted", "expires: expired", "parked too long: expired"]);

  await shop.api.recovery.redrive.mutate({ id: idOf("dead") });
  await world.runUntilIdle();

  expect([callsTo("credit"), callsTo("refund")]).toEqual([[], ["dead"]]);
});

test("a call that is made again has the webhook-id that it had before", () => {
  const again = world.receiver.requests.filter(({ path, text }) => `${path} ${text}` in notes.webhookIds);

  expect(again).toHaveLength(12);
  for (const { path, text, headers } of again)
    expect(headers["webhook-id"], `${path} ${text}`).toBe(notes.webhookIds[`${path} ${text}`]);
});

test("every timeline begins as it did, and ends with one outcome", async () => {
  const expired = ["expires", "parked too long"];
  for (const [body, before] of Object.entries(notes.timelines)) {
    const { events, waiting } = await timelineOf(body);
    const own = events.filter(({ messageId, queue }) => messageId === idOf(body) && queue === events[0]?.queue);
    const stay = own.slice(own.findLastIndex(({ type }) => type === "arrived"));
    const outcomes = stay.filter(({ type }) => ["consumed", "transferred", "deadLettered", "discarded"].includes(type));
    const outcome = expired.includes(body) ? "deadLettered" : own[0]?.queue === "DEPOT" ? "transferred" : "consumed";

    expect(describeEvents(events).slice(0, before.length), body).toEqual(before);
    expect(outcomes, body).toMatchObject([{ type: outcome }]);
    expect(waiting, body).toMatchObject(expired.includes(body) ? [{ queue: DEAD }] : []);
  }
  const { queues } = await shop.api.queues.list.query({ limit: 100 });
  expect(queues.filter(({ depth }) => depth > 0)).toMatchObject([{ name: DEAD, depth: expired.length }]);
});

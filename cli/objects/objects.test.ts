import { expect, test } from "vitest";
import { operationsOf } from "../../client/reference/operations.ts";
import { buildDocument } from "../../server/interfaces/openapi/build-document.ts";
import { appRouter } from "../../server/interfaces/routers/app-router.ts";
import { signalbox } from "../../test/command-line.ts";
import { freePort } from "../../test/free-port.ts";
import { createWorld } from "../../test/world.ts";
import { nouns } from "./nouns.ts";
import { verbOf } from "./verbs.ts";

test("an object is put from a file and flags, changed, listed and deleted", async () => {
  await using world = await createWorld();
  const yaml = Buffer.from("\ufeffjournal: true\r\n\r\ntriggering:\r\n  type: depth\r\n", "utf16le");
  const made = await signalbox(world, "queue put a/b --file - --triggering.depth 5 --description 007 --json", yaml);
  expect(JSON.parse(made.stdout)).toMatchObject({
    name: "a/b",
    journal: true,
    description: "007",
    triggering: { type: "depth", depth: 5 },
  });

  await signalbox(world, "queue set a/b --no-journal --no-triggering");
  const changed = await world.api.queues.get.query({ name: "a/b" });
  expect(changed).toMatchObject({ journal: false, triggering: null, description: "007" });

  expect((await signalbox(world, "queue list")).stdout).toMatch(/^NAME +MANAGER +TYPE +DEPTH.*\na\/b +main +local +0/);
  expect((await signalbox(world, "queue delete a/b")).code).toBe(0);
  expect(await signalbox(world, "queue show a/b")).toMatchObject({ code: 4, stdout: "" });
});

test("lists, maps and further operations have flags too", async () => {
  await using world = await createWorld();
  const put = `endpoint put shop --url ${world.receiver.url} --retry.delays-seconds 1,5 --headers a=b=c --headers d=e --json`;
  const { secret, ...endpoint } = JSON.parse((await signalbox(world, put)).stdout);
  expect(endpoint).toMatchObject({ retry: { delaysSeconds: [1, 5] }, headers: { a: "b=c", d: "e" } });

  const rotated = await signalbox(world, "endpoint rotate shop");
  expect(rotated.stdout).toContain("secret: whsec_");
  expect(rotated.stdout).not.toContain(secret);
  world.receiver.answer(500);
  expect((await signalbox(world, "endpoint test shop")).code).toBe(1);
});

test("a change can be bound to a version, its warnings are printed, and a trigger's list says if it is serialized", async () => {
  await using world = await createWorld();
  await world.queue("orders");
  const { etag } = await world.api.queues.get.query({ name: "orders" });
  const changed = await signalbox(world, `queue set orders --backout-queue missing --if-match ${etag}`);
  expect(changed).toMatchObject({ code: 0, stderr: expect.stringMatching(/^Warning: backoutQueue: .*missing/) });
  expect(changed.stdout).not.toContain("warnings");
  expect((await signalbox(world, `queue delete orders --if-match ${etag}`)).code).toBe(1);
  expect((await signalbox(world, "queue put orders --if-none-match")).code).toBe(1);
  expect(await world.api.queues.get.query({ name: "orders" })).toMatchObject({ backoutQueue: "missing" });

  await world.webhookTrigger({ queue: "ledger", serialized: true });
  expect((await signalbox(world, "trigger list")).stdout).toMatch(/PROCESSING +SERIALIZED.*\n.* (true|yes) /);
});

test("help needs no server and no token, and each kind of failure has its exit code", async () => {
  const nobody = { url: `http://127.0.0.1:${await freePort()}`, token: "" };
  expect(await signalbox(nobody, "channel pair --help")).toMatchObject({
    code: 0,
    stdout: expect.stringContaining("--credential <text>"),
  });
  expect(await signalbox(nobody, "queue list")).toMatchObject({
    code: 1,
    stderr: expect.stringContaining("SIGNALBOX_TOKEN"),
  });
  expect((await signalbox({ ...nobody, token: "any" }, "queue list")).code).toBe(3);
  expect((await signalbox(nobody, "put orders hi --priority high")).code).toBe(64);
});

test("no two operations of a noun have the same verb", () => {
  const operations = operationsOf(buildDocument(appRouter, "/"));
  for (const { group, single } of Object.values(nouns)) {
    const verbs = operations.flatMap((operation) => (operation.group === group && verbOf(operation)) || []);
    expect(verbs, group).toEqual([...new Set(verbs)]);
    expect(verbs.length === 1, group).toBe(single === true);
  }
});

test("a schedule's times can be seen before it is saved", async () => {
  await using world = await createWorld();

  const shown = await signalbox(world, "schedule preview --cron @daily --time-zone Europe/Berlin");

  expect(shown).toMatchObject({ code: 0, stdout: expect.stringMatching(/T2[23]:00:00/) });
});

test("a customer is given a subscription, a message and a link to the portal", async () => {
  await using world = await createWorld();
  await world.api.topics.put.mutate({ name: "events" });
  await world.api.customers.put.mutate({ name: "acme" });
  await signalbox(world, `subscription put crm --topic events --customer acme --webhook.url ${world.receiver.url}`);
  const [published, link, ...lists] = await Promise.all(
    [
      "publish events hello --customer acme",
      "customer link acme",
      "topics list",
      "subscriptions list",
      "customers list",
    ].map((line) => signalbox(world, line)),
  );

  expect(published?.stdout).toMatch(/^msg_/);
  expect((await world.receiver.received(1)).text).toBe("hello");
  const timeline = await signalbox(world, `timeline ${published?.stdout.trim()} --subscription crm`);
  expect(timeline.stdout).toContain("events@main for crm");
  expect(link?.stdout).toMatch(/^url: http.*\/portal/m);
  expect(lists.map(({ stdout }) => stdout.split("\n")[1])).toEqual([
    expect.stringMatching(/^events +main +1 /),
    expect.stringMatching(/^crm +main +events +acme +active /),
    expect.stringMatching(/^acme +1/),
  ]);
});

import { afterAll, beforeAll, expect, test } from "vitest";
import type { TenantClient } from "../../../test/tenant-client.ts";
import { publish, subscribe } from "../../../test/topics.ts";
import { createWorld, type World } from "../../../test/world.ts";

let world: World;
let tenants = 0;
beforeAll(async () => {
  world = await createWorld();
});
afterAll(() => world[Symbol.asyncDispose]());

const newTenant = (): Promise<TenantClient> => world.addTenant(`tenant-${++tenants}`);

async function run({ api }: TenantClient, script: string, manager = "main") {
  const report = await api.mqsc.run.mutate({ manager, script });
  expect(report.results.filter(({ outcome }) => outcome === "failed")).toEqual([]);
  return report;
}

async function labelsOn(tenant: TenantClient, queue: string, manager?: string) {
  await world.runUntilIdle();
  return (await tenant.drain(queue, manager)).map(({ label }) => label);
}

const SPORT = `
  DEFINE QALIAS(GOALS) TARGET(FOOTBALL) TARGTYPE(TOPIC) REPLACE
  DEFINE TOPIC(SPORT) TOPICSTR('sport') REPLACE
  DEFINE TOPIC(FOOTBALL) TOPICSTR('sport/football') DESCR('The game') PUB(ASPARENT) DEFPRTY(ASPARENT) REPLACE
  DEFINE QLOCAL(ALL) REPLACE
  DEFINE QLOCAL(RESULTS) REPLACE
  DEFINE QLOCAL(BALLS) REPLACE
  DEFINE SUB(ALL) TOPICOBJ(SPORT) TOPICSTR('#') DEST(ALL) REPLACE
  DEFINE SUB(RESULTS) TOPICSTR('sport/+/results') SELECTOR('goals > 2') DEST(RESULTS) REPLACE
  DEFINE SUB(BALLS) TOPICSTR('*ball') WSCHEMA(CHAR) DEST(BALLS) REPLACE
`;

test("a script with topics and subscriptions imports, delivers, and changes nothing when it is run again", async () => {
  const tenant = await newTenant();
  const dry = await tenant.api.mqsc.run.mutate({ script: SPORT, dryRun: true });
  expect(await run(tenant, SPORT)).toMatchObject({ results: dry.results, skipped: 0, notReady: [] });

  const results = (goals: string) => ({ body: "", label: "results", headers: { goals }, idempotencyKey: goals });
  await tenant.put("GOALS", "kick-off", results("3"), results("1"));
  await tenant.put("SPORT", { ...results("3"), label: "tennis/results" });
  await tenant.rest("POST", "/v1/topics/SYSTEM.BASE.TOPIC/messages?label=dance/ball", "");
  expect((await labelsOn(tenant, "ALL")).sort()).toEqual(
    ["football", "football/results", "football/results", "tennis/results"].map((it) => `sport/${it}`),
  );
  expect((await labelsOn(tenant, "RESULTS")).sort()).toEqual(["sport/football/results", "sport/tennis/results"]);
  expect((await labelsOn(tenant, "BALLS")).sort()).toEqual(["dance/ball", "sport/football"]);
  await expect(tenant.put("GOALS", { body: "", label: "x".repeat(249) })).rejects.toThrow("has 264 characters");

  expect(new Set((await run(tenant, SPORT)).results.map(({ outcome }) => outcome))).toEqual(new Set(["unchanged"]));
  const { file } = await tenant.api.configuration.export.query({});
  expect((await tenant.api.configuration.diff.mutate({ file, prune: true })).changes).toEqual([]);
});

test("a forward and a channel lead the label too, and keep a group's order", async () => {
  const tenant = await newTenant();
  await run(tenant, `${SPORT}DEF CHL(C) CHLTYPE(RCVR)\nDEF QL(IN)`);
  await run(
    tenant,
    `DEF QL('main') USAGE(XMITQ)
     DEF QR(GOALS) RNAME(GOALS) RQMNAME('main')
     DEF CHL(C) CHLTYPE(SDR) XMITQ('main')
     START CHL(C)`,
    "EDGE",
  );
  await tenant.api.rules.put.mutate({ name: "on", action: { type: "forward", queues: ["GOALS"] } });
  await tenant.api.triggers.put.mutate({ name: "on", queue: "IN", rules: ["on"] });

  await tenant.put("IN", ...["1", "2", "3", "x".repeat(249)].map((label) => ({ body: "", label, group: "g" })));
  expect(await labelsOn(tenant, "ALL")).toEqual(["1", "2", "3"].map((it) => `sport/football/${it}`));
  expect(await tenant.drain("SYSTEM.DEAD.LETTER")).toMatchObject([{ deadLetter: { reason: "undeliverable" } }]);
  await tenant.api.queues.send.mutate({ name: "GOALS", manager: "EDGE", messages: [{ body: "" }] });
  expect(await labelsOn(tenant, "ALL")).toEqual(["sport/football"]);

  // Each is replayed once, with the label that it was published with.
  const replay = { name: "SYSTEM.BASE.TOPIC", from: "2000-01-01T00:00:00Z", filter: "size(label) < 100", dryRun: true };
  expect((await tenant.api.recovery.replay.mutate(replay)).count).toBe(4);
});

test("topics and subscriptions are displayed, altered and deleted", async () => {
  const tenant = await newTenant();
  const { results } = await run(
    tenant,
    `${SPORT}ALTER SUB(RESULTS) DEST(ALL)
     ALTER TOPIC(FOOTBALL) PUB(DISABLED)
     DELETE SUB(ALL)
     DELETE TOPIC(SPORT)
     DISPLAY SUB(*) TOPICSTR WSCHEMA SELECTOR DEST
     DISPLAY TOPIC(F*) ALL
     DISPLAY QALIAS(*) TARGTYPE`,
  );
  expect(results.at(-7)?.changes).toEqual([{ setting: "DEST", before: "RESULTS", after: "ALL" }]);
  expect(results.slice(-3).map(({ objects }) => objects)).toEqual([
    [
      { SUB: "BALLS", TOPICSTR: "*ball", WSCHEMA: "CHAR", SELECTOR: "", DEST: "BALLS" },
      { SUB: "RESULTS", TOPICSTR: "sport/+/results", WSCHEMA: "TOPIC", SELECTOR: "goals > 2", DEST: "ALL" },
    ],
    [
      {
        TOPIC: "FOOTBALL",
        TYPE: "LOCAL",
        DESCR: "The game",
        TOPICSTR: "sport/football",
        PUB: "DISABLED",
        DEFPRTY: "3",
      },
    ],
    [{ QUEUE: "GOALS", TYPE: "QALIAS", TARGTYPE: "TOPIC" }],
  ]);
  await expect(tenant.put("GOALS", "")).rejects.toThrow("inhibited");
});

test("what has no meaning here is reported", async () => {
  const report = await run(
    await newTenant(),
    `DEF TOPIC(SYSTEM.BASE.TOPIC) TOPICSTR('') REPLACE
     DEF TOPIC(T) TYPE(LOCAL) TOPICSTR(t) WILDCARD(BLOCK) DURSUB(ASPARENT) USEDLQ(ASPARENT) DEFPRTY(5)
     DEF SUB(M) TOPICOBJ(T) DESTCLAS(MANAGED)
     DEF SUB('QM1 SYSTEM.BROKER 414D') TOPICSTR(t) DEST(SYSTEM.BROKER.INTER.BROKER.COMMUNICATIONS)
     DEF SUB(S) TOPICOBJ(T) TOPICSTR('') DEST(NOWHERE) DESTQMGR('main') PUBPRTY(5) EXPIRY(UNLIMITED) SUBLEVEL(1)`,
  );
  expect(report.skippedCommands.map(({ kind }) => kind)).toEqual([
    "DEFINE TOPIC(SYSTEM.*)",
    "DEFINE SUB DESTCLAS(MANAGED)",
    "DEFINE SUB DEST(SYSTEM.*)",
  ]);
  expect(report.notReady.map(({ message }) => message.split(/ in |\./)[0])).toEqual([
    'SUB(S): DEST: There is no queue "NOWHERE"',
    "WILDCARD(BLOCK) was skipped",
    "DEFPRTY(5) holds only partly",
    "PUBPRTY(5) was skipped",
  ]);
});

test("a command that cannot be followed names its cause, and leaves nothing behind", async () => {
  const tenant = await newTenant();
  await run(tenant, "DEF QL(Q)");
  await tenant.api.topics.put.mutate({ name: "events" });
  await tenant.api.customers.put.mutate({ name: "acme" });
  await subscribe(tenant, "THEIRS", { customer: "acme" });
  await subscribe(tenant, "PAUSED", {}, { paused: true });
  await publish(tenant, "1");
  await world.runUntilIdle();
  const before = await tenant.api.configuration.export.query({});
  const refused = Object.entries({
    "DEF TOPIC(T)": "TOPICSTR: is needed",
    "DEF TOPIC(Q) TOPICSTR(q)": "Topics and queues share their names",
    "DEF QA(A) TARGET(Q) TARGTYPE(TOPIC)": 'TARGTYPE: "Q" is a queue',
    "ALTER TOPIC('events') TOPICSTR(e)": "TOPICSTR: cannot change",
    "DIS QUEUE('events')": "is a TOPIC",
    "DEF SUB(S) TOPICSTR(a)": "DEST: is needed",
    "DEF SUB(S) DEST(Q)": "TOPICSTR: is needed",
    "DEF SUB(S) TOPICOBJ(NONE) DEST(Q)": 'TOPICOBJ: There is no topic "NONE"',
    "DEF SUB(S) TOPICSTR(a) DEST(Q) SELECTOR('a + 1 = 2')": "SELECTOR: a comparison",
    "DEF SUB(S) TOPICSTR('50%') WSCHEMA(CHAR) DEST(Q)": "TOPICSTR: with WSCHEMA(CHAR)",
    [`DEF SUB(S) TOPICSTR(${"A".repeat(250)}) DEST(Q)`]: "TOPICSTR: ",
    "ALTER SUB(PAUSED) TOPICSTR(b)": "ALTER cannot change TOPICSTR",
    "DELETE SUB(PAUSED)": "has 1 message waiting",
    "DEF SUB(THEIRS) TOPICSTR(a) DEST(Q) REPLACE": 'belongs to the customer "acme"',
    "DELETE SUB(THEIRS)": 'belongs to the customer "acme"',
  });
  const script = [...refused.map(([command]) => command), "DIS SUB(*)"].join("\n");
  expect((await tenant.api.mqsc.run.mutate({ script })).results).toMatchObject([
    ...refused.map(([, cause]) => ({ outcome: "failed", message: expect.stringContaining(cause) })),
    { objects: [{ SUB: "PAUSED" }] },
  ]);
  expect(await tenant.api.configuration.export.query({})).toEqual(before);
});

import { expect, test } from "vitest";
import { mqscDump } from "../../../test/mqsc-dump.ts";
import { createWorld, type World } from "../../../test/world.ts";
import type { Report } from "./report.ts";

function run(world: World, script: string, manager = "main", dryRun = false) {
  return world.api.mqsc.run.mutate({ manager, script, dryRun });
}

function failures({ results }: Report) {
  return results.filter(({ outcome }) => outcome === "failed").map(({ line, message }) => `${line}: ${message}`);
}

async function exported(world: World) {
  return (await world.api.configuration.export.query({})).file;
}

const depot = (url: string) => `
DEFINE CHANNEL(SHOP.DEPOT) CHLTYPE(RCVR)
DEFINE PROCESS(PICK) APPLICID('${url}') USERDATA('aisle 4')
DEFINE QLOCAL(PICKS) TRIGGER TRIGTYPE(DEPTH) TRIGDPTH(2) PROCESS(PICK)`;

const SHOP = `
DEFINE QLOCAL(DEPOT) USAGE(XMITQ) TRIGGER TRIGDATA(SHOP.DEPOT) INITQ(SYSTEM.CHANNEL.INITQ)
DEFINE CHANNEL(SHOP.DEPOT) CHLTYPE(SDR) XMITQ(DEPOT) CONNAME('depot.invalid(1414)')
DEFINE QREMOTE(ORDERS) RNAME(PICKS) RQMNAME(DEPOT)`;

test("two scripts make a route on which puts start the channel, reach the depth and call the process", async () => {
  await using world = await createWorld();
  expect((await run(world, SHOP)).notReady).toMatchObject([{ kind: "unpaired" }]);
  const { body } = await world.rest("POST", "/v1/mqsc?manager=DEPOT", depot(`${world.receiver.url}/pick`));
  expect(body).toMatchObject({ failed: 0, succeeded: 3, managerCreated: true, notReady: [] });

  await world.put("ORDERS", "one", "two");
  await world.runUntilIdle();
  expect(world.receiver.bodies.map((it) => JSON.parse(it))).toMatchObject([{ queue: "PICKS", userData: "aisle 4" }]);

  await world.put("ORDERS", "three");
  await world.runUntilIdle();
  expect(world.receiver.bodies).toHaveLength(1);
  await run(world, "ALTER QLOCAL(PICKS) TRIGGER", "DEPOT");
  await world.runUntilIdle();
  expect(world.receiver.bodies).toHaveLength(2);

  const report = await run(world, "PING CHL(SHOP.DEPOT)\nSTOP CHL(SHOP.DEPOT)\nDIS CHS(*) MSGS\nSTA CHL(SHOP.DEPOT)");
  expect(failures(report)).toEqual([]);
  expect(report.results[2]?.objects).toEqual([{ CHANNEL: "SHOP.DEPOT", CHLTYPE: "SDR", STATUS: "STOPPED", MSGS: "3" }]);
});

test("attributes mean what they do in MQSC", async () => {
  await using world = await createWorld();
  const report = await run(
    world,
    `DEF QL(A) BOTHRESH(0) MSGDLVSQ(FIFO) DEFPRTY(7) TRIGGER TRIGTYPE(NONE)
     DEF QA(B) TARGET(A) PUT(DISABLED) GET(DISABLED)
     DEF QL(X) USAGE(XMITQ)
     DEF PRO(P) APPLICID('/usr/bin/p') ENVRDATA('e')
     ALTER QMGR TRIGINT(1500) DEADQ(A) DEFXMITQ(X)`,
  );
  expect(failures(report)).toEqual([]);
  expect(await world.api.queues.get.query({ name: "A" })).toMatchObject({
    ...{ backoutThreshold: 0, order: "fifo", defaultPriority: 7 },
    triggering: { enabled: true, type: "none", rearm: "manual" },
  });
  await expect(world.put("B", "x")).rejects.toMatchObject({ data: { problem: { code: "put_inhibited" } } });
  await expect(world.receive("B")).rejects.toMatchObject({ data: { problem: { code: "receive_inhibited" } } });
  expect(await world.api.processes.get.query({ name: "P" })).toMatchObject({ program: "/usr/bin/p", mqtmc2: true });
  const manager = () => world.api.managers.get.query({ name: "main" });
  expect(await manager()).toMatchObject({ triggerInterval: 1.5, deadLetterQueue: "A", defaultTransmissionQueue: "X" });
  await run(world, "ALTER QMGR TRIGINT(999999999) DEADQ(' ')");
  expect(await manager()).toMatchObject({ triggerInterval: 60, deadLetterQueue: "SYSTEM.DEAD.LETTER" });
});

test("ALTER keeps what is not given, LIKE copies it, and REPLACE resets it but keeps the messages", async () => {
  await using world = await createWorld();
  await run(world, "DEF QL(A) MAXDEPTH(9) BOQNAME(B) TRIGDPTH(4)\nALT QL(A) DESCR('x')\nDEF QL(B) LIKE(A)");
  await world.put("A", "kept");
  const { results } = await run(
    world,
    "DEF QL(A) DEFPRTY(1) REPLACE\nDIS QL(*) WHERE(MAXDEPTH LT 10) DESCR TRIGDPTH BOQNAME",
  );
  expect(results[1]?.objects).toEqual([
    { QUEUE: "B", TYPE: "QLOCAL", DESCR: "x", MAXDEPTH: "9", TRIGDPTH: "4", BOQNAME: "" },
  ]);
  expect(await world.api.queues.get.query({ name: "A" })).toMatchObject({
    depth: 1,
    maxDepth: 5_000_000,
    triggering: null,
  });
});

test("a failed command names its line, leaves nothing behind, and stops nothing", async () => {
  await using world = await createWorld();
  await world.queue("FULL");
  await world.put("FULL", "x");
  const report = await run(
    world,
    `DEF QL(A)
     DEF QL(A)
     DEF QA(A) TARGET(B) REPLACE
     DEF QL(B) +
       DEFPRTY(12)
     DEF QL(C) MAXDEPT(5)
     DEF PRO(P) APPLICID('https://shop.invalid') DESCR('${"x".repeat(1001)}')
     ALT QL(FULL) USAGE(XMITQ)
     DEF CHL(S) CHLTYPE(SDR)
     DELETE QL(FULL)
     DEF QL(Z)`,
  );
  expect(failures(report)).toEqual([
    '2: "A" exists. Add REPLACE, or use ALTER.',
    '3: "A" is a QLOCAL, not a QALIAS.',
    expect.stringMatching(/^5: DEFPRTY: /),
    expect.stringMatching(/^6: .*Did you mean "MAXDEPTH"/),
    expect.stringMatching(/^7: DESCR: /),
    expect.stringMatching(/^8: .*still holds 1 message/),
    expect.stringMatching(/^9: XMITQ: /),
    expect.stringMatching(/^10: .*Add PURGE/),
  ]);
  expect(await exported(world)).toBe("version: 1\n\nqueues:\n  - name: A\n  - name: FULL\n  - name: Z\n");
});

test("a dry run says what the real run then does, and changes nothing", async () => {
  await using world = await createWorld();
  await run(world, "DEF QL(A)\nDEF QL(B)\nDEF PRO(P) APPLICID('https://shop.invalid')");
  await world.put("A", "1", "2");
  await world.put("B", "3");
  const before = await exported(world);
  const script =
    "CLEAR QL(A)\nDIS QS(A)\nDELETE QL(A)\nDELETE QL(B)\nDELETE QL(B) PURGE\nDELETE PRO(P)\nDEF QA(C) TARGET(A)";

  const rehearsal = await run(world, script, "main", true);
  expect([await exported(world), await world.depth("A")]).toEqual([before, 2]);
  expect(rehearsal.results.map(({ outcome }) => outcome).join()).toBe(
    "done,done,deleted,failed,deleted,deleted,created",
  );
  expect(await run(world, script)).toEqual({ ...rehearsal, dryRun: false, preview: undefined });
  expect(await exported(world)).toBe("version: 1\n\nqueues:\n  - name: C\n    type: alias\n    target: A\n");
});

test("the report ends with what is not ready", async () => {
  await using world = await createWorld();
  const { notReady, failed, skippedCommands } = await run(
    world,
    `DEF QL('orders.bad')
     DEF QL(INIT)
     DEF PRO(P) APPLICID('p')
     DEF QL(ORDERS) BOQNAME(orders.bad) TRIGGER PROCESS(P) INITQ(INIT) CLUSTER(SALES) DEFPSIST(YES) STREAMQ(' ')
     DEF QR(FAR) RNAME(A) RQMNAME(NOWHERE)
     DEF CHL(APPS) CHLTYPE(SVRCONN) SHARECNV(1)
     START CHL(APPS)`,
    "NEW",
    true,
  );
  expect(failed).toBe(0);
  expect(skippedCommands.map(({ kind }) => kind)).toEqual([
    "DEFINE CHANNEL CHLTYPE(SVRCONN)",
    "START CHANNEL CHLTYPE(SVRCONN)",
  ]);
  expect(notReady.map(({ message }) => message)).toEqual([
    expect.stringMatching(/^QLOCAL\(ORDERS\): BOQNAME: .*Did you mean "orders.bad"/),
    expect.stringMatching(/^QREMOTE\(FAR\): .*no transmission queue "NOWHERE"/),
    expect.stringMatching(/^QLOCAL\(INIT\): No monitor/),
    expect.stringMatching(/^CLUSTER\(SALES\) was skipped in DEFINE QLOCAL\(ORDERS\) on line 4/),
  ]);
});

test("a manager is not created by a script that only looks, or by a slip of letter case", async () => {
  await using world = await createWorld();
  expect((await world.rest("POST", "/v1/mqsc?manager=HQ", "DIS QMGR")).status).toBe(404);
  expect((await world.rest("POST", "/v1/mqsc?manager=MAIN", "DEF QL(A)")).body.detail).toContain('Did you mean "main"');
});

test("a script means the same with a byte order mark, in UTF-16, and with CRLF", async () => {
  await using world = await createWorld();
  const script = "DEF QL(A) +\n DESCR('à Orléans')\nDIS QL(A) DESCR\n";
  const windows = `\ufeff${script.replaceAll("\n", "\r\n")}`;
  for (const bytes of [
    Buffer.from(windows),
    Buffer.from(windows, "utf16le"),
    Buffer.from(windows, "utf16le").swap16(),
  ]) {
    const { body } = await world.rest("POST", "/v1/mqsc?dryRun=true", bytes);
    expect(body.results[1]).toMatchObject({ line: 3, objects: [{ DESCR: "à Orléans" }] });
  }
});

test("a dump of 70,000 lines imports twice with the same result", async () => {
  await using world = await createWorld();
  const { script, applications } = mqscDump(70_000);
  const first = await run(world, script, "QM1");
  const settings = await exported(world);
  const second = await run(world, script, "QM1");

  expect(first).toMatchObject({ failed: 0, succeeded: 3 * applications + 1, skipped: 9 * applications });
  expect(first.skippedCommands[0]).toEqual({ kind: "SET AUTHREC", count: 7 * applications });
  expect(second).toEqual({
    ...first,
    managerCreated: false,
    results: first.results.map((result) => ({ ...result, outcome: "unchanged" })),
  });
  expect(await exported(world)).toBe(settings);
});

test("a process cannot take over the endpoint of one on another manager whose names join the same way", async () => {
  await using world = await createWorld();
  await run(world, "DEF PRO(EU.LOAD) APPLICID('https://first.invalid/')", "QM");

  const report = await run(world, "DEF PRO(LOAD) APPLICID('https://second.invalid/')", "QM.EU");

  expect(failures(report)).toEqual([expect.stringMatching(/^1: APPLICID: .*"EU.LOAD" on "QM"/)]);
  expect((await world.api.endpoints.get.query({ name: "mqsc.QM.EU.LOAD" })).url).toBe("https://first.invalid/");
});

import { expect, test } from "vitest";
import type { TenantClient } from "../../../test/tenant-client.ts";
import { createWorld, type World } from "../../../test/world.ts";

async function run({ api }: TenantClient, script: string, manager = "main") {
  const report = await api.mqsc.run.mutate({ manager, script });
  expect(report.results.filter(({ outcome }) => outcome === "failed")).toEqual([]);
  return { shown: report.results.at(-1)?.objects, notReady: report.notReady.map(({ message }) => message) };
}

/** The queue Q, whose process is the receiver. */
const triggered = ({ receiver }: World, attributes = "") =>
  `DEF PRO(P) APPLICID('${receiver.url}/p')\nDEF QL(Q) TRIGGER PROCESS(P) ${attributes}\n`;

async function firings(world: World, seconds = 0) {
  await world.advance(seconds);
  return world.receiver.bodies.length;
}

test("a new object inherits from its manager's default object, also in a later script and after an export", async () => {
  await using world = await createWorld();
  await run(
    world,
    `DEF QL(EARLIER)
     ALTER QLOCAL(SYSTEM.DEFAULT.LOCAL.QUEUE) BOTHRESH(4) DESCR('it''s ours')
     DEF QL(A)
     ALTER QLOCAL(SYSTEM.DEFAULT.LOCAL.QUEUE) MAXDEPTH(7)
     DEF CHL(SYSTEM.DEF.SENDER) CHLTYPE(SDR) BATCHSZ(50) REPLACE
     ALT QA(SYSTEM.DEFAULT.ALIAS.QUEUE) DEFPRTY(8)`,
  );
  const other = await world.addTenant("other");
  await other.api.configuration.import.mutate(await world.api.configuration.export.query({}));

  const { shown } = await run(
    other,
    `DEF QL(B) LIKE(SYSTEM.DEFAULT.LOCAL.QUEUE) DESCR(' ')
     DEF QL(C) LIKE(EARLIER)
     DEF CHL(S) CHLTYPE(SDR) XMITQ(X)
     DEF QA(D) TARGET(A)
     DIS QL(*) WHERE(BOTHRESH EQ 4) DESCR MAXDEPTH`,
  );

  expect(shown).toMatchObject([
    { QUEUE: "A", DESCR: "it's ours", MAXDEPTH: "5000000" },
    { QUEUE: "B", DESCR: "", MAXDEPTH: "7" },
  ]);
  expect(await other.api.channels.get.query({ name: "S" })).toMatchObject({ batchSize: 50 });
  expect(await other.api.queues.get.query({ name: "D" })).toMatchObject({ defaultPriority: 8, maxDepth: 5_000_000 });
  expect((await run(other, "DIS QL(SYSTEM.DEFAULT.LOCAL.QUEUE)")).shown).toMatchObject([{ BOTHRESH: "4" }]);
  expect((await run(other, "DEF QL(A)\nDIS QL(A)", "EDGE")).shown).toMatchObject([{ BOTHRESH: "10" }]);
  const wrong = await other.api.mqsc.run.mutate({ script: "ALT QL(SYSTEM.DEFAULT.LOCAL.QUEUE) DEFPRTY(12)" });
  expect(wrong.results).toMatchObject([{ outcome: "failed", message: "DEFPRTY: must be at most 9" }]);
});

test("with TRIGINT(0), FIRST fires again for each put and never by time alone", async () => {
  await using world = await createWorld();
  await run(world, `${triggered(world)}ALTER QMGR TRIGINT(0)`);
  await world.put("Q", "one");
  expect([await firings(world, 1), await firings(world, 3600)]).toEqual([1, 1]);

  await world.put("Q", "two");
  expect(await firings(world, 3600)).toBe(2);
  expect((await run(world, "ALTER QMGR TRIGINT(500)")).notReady).toEqual([
    expect.stringMatching(/^QMGR\(main\): TRIGINT: .*500 ms.* no put/),
  ]);
});

test("a queue with a blank INITQ does not fire until it is given one", async () => {
  await using world = await createWorld();
  const { notReady } = await run(world, triggered(world, "INITQ(' ')"));
  await world.put("Q", "one");

  expect(await firings(world, 120)).toBe(0);
  expect(notReady).toEqual(["QLOCAL(Q): It has TRIGGER, but a blank INITQ, so it never fires."]);
  expect((await world.rest("GET", "/v1/queues/Q/triggering")).body.summary).toMatch(/names no initiation queue/);
  await run(world, "ALTER QL(Q) INITQ(SYSTEM.DEFAULT.INITIATION.QUEUE)");
  expect(await firings(world)).toBe(1);
});

test("on a FIFO queue, every message counts with the queue's default priority", async () => {
  await using world = await createWorld();
  const { notReady } = await run(world, triggered(world, "TRIGTYPE(EVERY) MSGDLVSQ(FIFO) DEFPRTY(4) TRIGMPRI(5)"));
  await world.put("Q", { body: "high", priority: 9 });
  expect(await firings(world)).toBe(0);
  expect(notReady).toEqual([expect.stringMatching(/^QLOCAL\(Q\): .*DEFPRTY.*never fires/)]);

  await run(world, "CLEAR QL(Q)\nALTER QL(Q) DEFPRTY(5)");
  await world.put("Q", { body: "low", priority: 0 });
  expect(await firings(world)).toBe(1);

  await run(world, "CLEAR QL(Q)\nALTER QL(Q) MSGDLVSQ(PRIORITY)");
  await world.put("Q", { body: "low", priority: 0 });
  expect(await firings(world)).toBe(1);
});

test("an alias may have a blank target, and takes no puts until it has one", async () => {
  await using world = await createWorld();
  const { shown, notReady } = await run(world, "DEF QA(T) TARGET(' ')\nDEF QA(U) LIKE(T)\nDIS QA(*) TARGET");

  expect(shown?.map(({ TARGET }) => TARGET)).toEqual(["", ""]);
  expect(notReady).toEqual(["T", "U"].map((name) => `QALIAS(${name}): It has no TARGET, so puts and receives fail.`));
  await expect(world.put("T", "lost")).rejects.toMatchObject({ data: { problem: { code: "no_route" } } });
  await run(world, "DEF QL(Q)\nALTER QA(T) TARGET(Q)");
  await world.put("T", "kept");
  expect(await world.depth("Q")).toBe(1);
});

test("APPLICID is a command line, whose arguments come before MQTMC2", async () => {
  await using world = await createWorld();
  const line = '/bin/echo -n "hi there"';
  const { shown } = await run(
    world,
    `DEF QL(INIT)\nDEF PRO(P) APPLICID('${line} &')\nDEF QL(Q) TRIGGER PROCESS(P) INITQ(INIT)\nALT PRO(P) DESCR(X)\nDIS PRO(P)`,
  );
  await world.receive("INIT");
  await world.put("Q", "one");

  expect(shown).toMatchObject([{ APPLICID: line }]);
  expect(await world.receive("INIT")).toMatchObject([
    { command: { program: "/bin/echo", args: ["-n", "hi there", expect.stringMatching(/^TMC .*\/bin\/echo -n /)] } },
  ]);
});

test("a command line that needs a shell is reported as not ready", async () => {
  await using world = await createWorld();
  const { notReady } = await run(
    world,
    String.raw`DEF PRO(A) APPLICID('/bin/a > /tmp/a.log')
      DEF PRO(B) APPLICID('C:\Program Files\b.exe -x')
      DEF PRO(C) APPLICID('"C:\Program Files\c.exe" -x') ENVRDATA('&')
      DEF PRO(D) APPLICID('/bin/d') ENVRDATA('--fast')`,
  );
  expect(notReady).toEqual([
    expect.stringMatching(/^PROCESS\(A\): APPLICID: .*no shell/),
    expect.stringMatching(/^PROCESS\(B\): APPLICID: .*double quotes/),
    expect.stringMatching(/^PROCESS\(D\): ENVRDATA: .*command line/),
  ]);
  expect(await world.api.processes.get.query({ name: "C" })).toMatchObject({ program: "C:\\Program Files\\c.exe" });
});

test("a dry run fails the commands that the real run fails, and shows each setting that changes", async () => {
  await using world = await createWorld();
  await world.queue("FULL", { journal: true, maxDepth: 9 });
  await world.queue("CLEARED");
  await world.queue("HELD");
  await world.put("HELD", "held", "waiting");
  await world.receive("HELD", { max: 1 });
  await world.put("FULL", "x");
  await world.put("CLEARED", "x");
  const { tenantId } = world.scope;
  const objects = (await world.services.catalogs.fresh(tenantId)).objectCount + 2;
  await world.services.prisma.tenant.update({
    where: { id: tenantId },
    data: { quotas: { objects }, settingsVersion: { increment: 1 } },
  });
  const script = `ALT QL(FULL) USAGE(XMITQ)
    CLEAR QL(CLEARED)
    ALT QL(CLEARED) USAGE(XMITQ)
    DEF QL(FULL) TRIGDPTH(2) REPLACE
    DEF CHL(R) CHLTYPE(RCVR)
    PING CHL(R)
    DEF PRO(TWO) APPLICID('https://shop.invalid')
    DEF QL(FITS)
    DEF QL(OVER)
    DELETE QL(FITS)
    DEF QL(OVER)
    DELETE QL(HELD)
    CLEAR QL(HELD)
    DIS QS(HELD)`;

  const rehearsal = await world.api.mqsc.run.mutate({ script, dryRun: true });

  expect(rehearsal.results.flatMap(({ outcome, line }) => (outcome === "failed" ? line : []))).toEqual([
    1, 6, 7, 9, 12,
  ]);
  expect(rehearsal.results[3]?.changes).toEqual([
    { setting: "MAXDEPTH", before: "9", after: "5000000" },
    { setting: "journal", before: "true", after: "false" },
    { setting: "TRIGDPTH", before: "1", after: "2" },
  ]);
  expect(await world.api.mqsc.run.mutate({ script })).toEqual({ ...rehearsal, dryRun: false, preview: undefined });
});

test("a script with no commands says so, whether or not its manager exists", async () => {
  await using world = await createWorld();
  expect((await world.rest("POST", "/v1/mqsc?manager=NEW", "* nothing\n")).body).toMatchObject({
    field: "script",
    detail: expect.stringMatching(/^script: holds no commands/),
  });
  expect((await world.rest("POST", "/v1/mqsc", "")).body).toMatchObject({ commands: 0, failed: 0 });
  expect((await world.rest("POST", "/v1/mqsc?manager=NEW", "DEFIN QL(A)")).body.detail).toMatch(/Line 1: "DEFIN"/);
});

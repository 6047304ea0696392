import { mkdtempDisposable, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { expect, test, vi } from "vitest";
import type { Message } from "../../client/index.ts";
import { MonitorProcess } from "../../test/monitor-process.ts";
import { triggeredQueue } from "../../test/stand-in-monitor.ts";
import { createWorld, type World } from "../../test/world.ts";
import { allowedProgram, monitorSettings } from "./monitor-settings.ts";
import { posix } from "./posix.ts";
import { programEnvironment } from "./program-environment.ts";

const NODE = process.execPath;
const several = (count: number) => Array.from({ length: count }, (_, n) => `${n}`);

async function commandWorld(action: { program: string; args?: string[]; timeoutSeconds?: number }) {
  const world = await createWorld();
  await world.queue("init");
  await world.queue("jobs");
  const command = { type: "command", initiationQueue: "init", retry: { delaysSeconds: [] }, ...action };
  await world.rest("PUT", "/v1/rules/run", { action: command });
  await world.api.triggers.put.mutate({ name: "run", queue: "jobs", rules: ["run"] });
  return world;
}

async function runs(world: World, id: string | undefined) {
  const { events } = (await world.rest("GET", `/v1/messages/${id}/timeline`)).body;
  return events.filter(({ type }: { type: string }) => type.startsWith("run"));
}

/** A program that ends when the receiver's held request is answered. */
function heldProgram(world: World) {
  world.receiver.respond = () => "hold";
  return { program: NODE, args: ["-e", `fetch("${world.receiver.url}").then(() => process.exit())`] };
}

test.each([
  ["first", 1],
  ["every", 100],
] as const)("for a burst of 100, %s starts a program that drains the queue %i time(s)", async (type, starts) => {
  await using world = await createWorld();
  await triggeredQueue(world, { type });
  await world.api.processes.put.mutate({ name: "work", program: "examples/drain-queue.js" });
  await using monitor = await MonitorProcess.start(world, "init", "--allow", "./examples/drain-queue.js");

  await world.put("jobs", ...several(100));
  await monitor.said("succeeded", starts);
  await monitor.stop();

  expect(monitor.count("Working on")).toBe(100);
  expect(await world.depth("jobs")).toBe(0);
  expect((await world.api.queues.get.query({ name: "init" })).totals).toMatchObject({
    arrived: starts,
    consumed: starts,
  });
});

test("depth 10 starts the program at the tenth message and not the ninth, and that message's timeline shows the run", async () => {
  await using world = await createWorld();
  await triggeredQueue(world, { type: "depth", depth: 10 });
  await world.api.processes.put.mutate({ name: "work", program: "examples/load-batch.js", userData: "sales" });
  await using monitor = await MonitorProcess.start(world, "init", "--allow", "examples/load-batch.js");

  await world.put("jobs", ...several(9));
  expect((await world.api.queues.get.query({ name: "init" })).totals.arrived).toBe(0);
  const [tenth] = await world.put("jobs", "tenth");
  await monitor.said("succeeded");
  await monitor.stop();

  expect(await runs(world, tenth)).toMatchObject([
    { type: "runStarted" },
    { type: "runEnded", outcome: "succeeded", exitCode: 0, output: "Loading 10 rows into sales\n" },
  ]);
});

test("a label reaches the program as one argument, unchanged, with a token that can only receive", async () => {
  await using world = await commandWorld({ program: "examples/count-words.sh", args: ["${label}"] });
  const narrow = await world.withToken([{ queues: "init", permissions: ["receive"] }]);
  await using monitor = await MonitorProcess.start(narrow, "init", "--allow", "examples/count-words.sh");

  const [id] = await world.put("jobs", { label: '"; rm x $(id)', body: "one two three" });
  await monitor.said("succeeded");
  await monitor.stop();

  expect((await runs(world, id))[1].output).toBe('"; rm x $(id) has 3 words\n');
});

test("a process gets MQTMC2 first, and finds the URL, manager and queue in its environment", async () => {
  await using world = await createWorld();
  await using folder = await mkdtempDisposable(join(tmpdir(), "monitor-"));
  const program = join(folder.path, "show");
  await writeFile(
    program,
    '#!/bin/sh\necho "$(printf %s "$1" | wc -c) $2 $SIGNALBOX_URL $SIGNALBOX_QUEUE@$SIGNALBOX_MANAGER"',
    { mode: 0o755 },
  );
  await triggeredQueue(world);
  await world.api.processes.put.mutate({ name: "work", program, args: ["second"], mqtmc2: true });
  await using monitor = await MonitorProcess.start(world, "init", "--allow", program);

  await world.put("jobs", "one");
  await monitor.said("succeeded");

  expect(monitor.output).toContain(`732 second ${world.url} jobs@main\n`);
});

test.each([
  [
    "is not allowed",
    { program: "examples/count-words.sh" },
    { outcome: "refused", summary: expect.stringMatching(/refused.*--allow/) },
  ],
  [
    "does not exist",
    { program: "./missing" },
    { outcome: "notStarted", summary: expect.stringContaining("does not exist") },
  ],
  [
    "fails",
    { program: "sh", args: ["-c", "seq 5000; echo last words; exit 7"] },
    { outcome: "failed", exitCode: 7, output: expect.stringMatching(/^[\d\n]{4085}last words\n$/) },
  ],
  [
    "fails with its output cut inside a character",
    { program: "sh", args: ["-c", "printf '€%.0s' $(seq 2000); exit 1"] },
    { outcome: "failed", output: "€".repeat(1365) },
  ],
  [
    "runs out of time",
    { program: "sh", args: ["-c", "sleep 600 & wait"], timeoutSeconds: 0.1 },
    { outcome: "timedOut" },
  ],
])("a program that %s is dead-lettered, and the timeline says why", async (_name, action, ended) => {
  await using world = await commandWorld(action);
  await using monitor = await MonitorProcess.start(world, "init", "--allow", "sh", "--allow", "./missing");

  const [id] = await world.put("jobs", "x".repeat(1_000_000));
  await monitor.said(ended.outcome);
  await monitor.stop();

  expect((await runs(world, id)).at(-1)).toMatchObject(ended);
  expect(await world.depth("SYSTEM.DEAD.LETTER")).toBe(1);
});

test("a program gets SIGNALBOX_PROGRAM_TOKEN as its token, and otherwise the monitor's", () => {
  const tokenOf = () => programEnvironment(posix, "", { body: "" } as Message).SIGNALBOX_TOKEN;

  vi.stubEnv("SIGNALBOX_TOKEN", "monitor");
  expect(tokenOf()).toBe("monitor");
  vi.stubEnv("SIGNALBOX_PROGRAM_TOKEN", "program");
  expect(tokenOf()).toBe("program");
});

test("a monitor keeps to its concurrency, extends its leases, and lets a program finish when it is told to stop", async () => {
  await using world = await commandWorld({ program: NODE });
  await world.api.rules.put.mutate({
    name: "run",
    action: { type: "command", initiationQueue: "init", ...heldProgram(world) },
  });
  await using monitor = await MonitorProcess.start(
    world,
    "init",
    "--allow",
    NODE,
    "--concurrency",
    "1",
    "--lease",
    "1",
  );
  const [id] = await world.put("jobs", "one", "two");
  const { response } = await world.receiver.received(1);
  expect((await world.api.triggering.monitors.query({})).monitors).toMatchObject([
    { initiationQueue: "init", concurrency: 1 },
  ]);

  const leaseEnd = async () =>
    (await world.services.pool.query("select max(due_at) as at from delivery")).rows[0].at - world.clock.now();
  await world.advance(0.9);
  await expect.poll(leaseEnd, { timeout: 60_000 }).toBe(1000);
  await world.advance(0.9);
  monitor.signal();
  await monitor.said("Stopping");
  response.end();

  expect(await monitor.exited).toBe(0);
  expect(await runs(world, id)).toMatchObject([{ type: "runStarted" }, { outcome: "succeeded" }]);
  expect(await world.depth("init")).toBe(1);
  expect((await world.api.triggering.monitors.query({})).monitors).toEqual([]);
});

test("a monitor that was frozen until it lost its lease ends the program, and the command runs again", async () => {
  await using world = await commandWorld({ program: NODE });
  await world.api.rules.put.mutate({
    name: "run",
    action: { type: "command", initiationQueue: "init", ...heldProgram(world) },
  });
  const options = ["--allow", NODE, "--concurrency", "1", "--lease", "1"];
  await using monitor = await MonitorProcess.start(world, "init", ...options);
  const [id] = await world.put("jobs", "one");
  await world.receiver.received(1);
  await expect.poll(() => runs(world, id), { timeout: 60_000 }).toHaveLength(1);

  monitor.signal("SIGSTOP");
  // An extension may still be on its way.
  const leasedLater = async () => {
    await world.advance(2);
    return (await world.api.queues.get.query({ name: "init" })).leased;
  };
  await expect
    .poll(leasedLater, { timeout: 60_000 })
    .toBe(0)
    .finally(() => monitor.signal("SIGCONT"));
  await monitor.said("stopped: SIGTERM");
  (await world.receiver.received(2)).response.end();
  await monitor.said("succeeded");
  await monitor.stop();

  expect(monitor.output).toContain("lost its lease");
  expect(await runs(world, id)).toMatchObject([
    { type: "runStarted" },
    { type: "runStarted" },
    { outcome: "succeeded" },
  ]);
  expect([await world.depth("init"), await world.depth("SYSTEM.DEAD.LETTER")]).toEqual([0, 0]);
});

test("a program that outlasts the grace is ended, and its command goes back at no cost", async () => {
  await using world = await commandWorld({ program: "sh", args: ["-c", "echo begun; sleep 600"] });
  await using monitor = await MonitorProcess.start(world, "init", "--allow", "sh", "--grace", "0");
  await world.put("jobs", "one");
  await monitor.said("begun");

  expect(await monitor.stop()).toBe(0);

  expect(await world.drain("init")).toMatchObject([{ body: "one", backoutCount: 0 }]);
});

test("a monitor carries on after the server restarts", async () => {
  await using world = await commandWorld({ program: "cat" });
  await using monitor = await MonitorProcess.start(world, "init", "--allow", "cat");

  await world.restart();
  await world.put("jobs", "after the restart\n");
  await monitor.said("succeeded");

  expect(monitor.count("after the restart")).toBe(1);
});

test("a monitor on a missing queue fails and suggests near names", async () => {
  await using world = await commandWorld({ program: "cat" });

  const monitor = new MonitorProcess(world, "inti", "--allow", "cat");

  expect(await monitor.exited).toBe(4);
  expect(monitor.output).toContain('There is no queue "inti". Did you mean "init"?');
});

test("a monitor on an application's queue fails, and leaves its messages there", async () => {
  await using world = await createWorld();
  await world.queue("orders");
  await world.put("orders", "one", "two");

  const monitor = new MonitorProcess(world, "orders", "--allow", "cat");

  expect(await monitor.exited).toBe(1);
  expect(monitor.output).toContain("nobody's initiation queue");
  expect(await world.depth("orders")).toBe(2);
});

test("settings come from a file as Windows saves it, and from the command line, and mistakes are named", async () => {
  await using folder = await mkdtempDisposable(join(tmpdir(), "monitor-"));
  const config = join(folder.path, "monitor.yaml");
  await writeFile(config, "\uFEFFallow:\r\n  - ./café\r\nconcurrency: 2\r\ntimeout: 5\r\n", "utf16le");

  expect(await monitorSettings({ config, allow: ["lp"], timeout: "9" })).toMatchObject({
    allow: ["./café", "lp"],
    concurrency: 2,
    timeout: 9,
  });
  await expect(monitorSettings({ config, concurrency: "many" })).rejects.toThrow(/^--concurrency: /);
  await expect(monitorSettings({})).rejects.toThrow("--allow");
  await writeFile(config, "allow: [lp]\ngrace:");
  await expect(monitorSettings({ config })).rejects.toThrow("grace: has no value");
  await writeFile(config, "alow: [lp]");
  await expect(monitorSettings({ config })).rejects.toThrow("monitor.yaml, alow: is not a known field.");
});

test("only the allowed spelling of a program is ever started", () => {
  expect(allowedProgram(posix, ["./bin/load"], resolve("link/../bin/load"))).toBe("./bin/load");
  expect(["./lp", "/tmp/lp", "lp "].map((program) => allowedProgram(posix, ["lp"], program))).toEqual([
    undefined,
    undefined,
    undefined,
  ]);
});

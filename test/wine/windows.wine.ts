import { once } from "node:events";
import { readFile } from "node:fs/promises";
import { afterAll, beforeAll, expect, test } from "vitest";
import { createWorld, type World } from "../world.ts";
import { NODE, PWSH, Wine } from "./wine.ts";

const FOLDER = "C:\\Orders & Co (x86)";
const SHOW = "C:\\work\\show.cjs";
/** Each would be changed, or become a command or a parameter, if it were quoted wrongly. */
const AWKWARD = [
  ...["", " ", "two words", 'say "hi"', '" & echo ran & "', "C:\\my dir\\", '\\"', "%PATH%", "!PATH!", "a^b|c<d>e"],
  ...["-Force", "-Name:x", "--%", "$(echo ran)", "'; echo ran; '", "’; echo ran; ’", "@args", "a,b", "007", "$null"],
  ...["one\r\ntwo", "Zoë 東京 😀", "a\u3000b", "*"],
];

const FILES = {
  "work/show.cjs": "console.log(JSON.stringify(process.argv.slice(2)))",
  "work/hold.cjs": `require("http").get(process.argv[2], { agent: false }, () => process.exit())`,
  // Its child is left without a parent, where taskkill would not find it.
  "work/orphan.cjs": `require("child_process").spawn(process.execPath, ["hold.cjs", process.argv[2]], { detached: true, stdio: "ignore" }).unref()`,
  "work/tree.cmd": `@${NODE} orphan.cjs %1\r\n@${NODE} hold.cjs %1\r\n`,
  "work/leave.cmd": `@${NODE} orphan.cjs %1\r\n`,
  "work/bytes.cjs": `process.stdout.write(Buffer.concat([Buffer.from("K\\x94ln\\n", "latin1"), Buffer.from("Köln\\n")]))`,
  "work/env.cjs": `console.log(JSON.stringify(Object.entries(process.env).filter(([name]) => /^signalbox_/i.test(name))))`,
  "work/job.cmd": "@echo from the current directory\r\n",
  "bin/job.cmd": "@echo from PATH\r\n",
  "work/gone.cmd.bat": "@echo ran\r\n",
  "work/text.exe": "not a program",
  "Orders & Co (x86)/pass on.cmd": `@${NODE} ${SHOW} %*\r\n@exit /b 3\r\n`,
  "Orders & Co (x86)/it's.ps1":
    "param([switch]$Force, [string]$Name)\r\nConvertTo-Json -Compress (@([bool]$Force, [Console]::In.ReadToEnd(), $Name) + $args)",
  "work/broken.ps1": "if (",
  "work/strict.ps1": "[CmdletBinding()] param()",
  "work/end.ps1": `param($How)\r\nif ($How -eq "exit") { exit 7 }\r\nif ($How -eq "throw") { throw "No stock" }\r\n${NODE} -e "process.exit(5)"\r\n"done"`,
};

let wine: Wine;

beforeAll(async () => {
  wine = await Wine.create();
  await wine.install();
  for (const [path, content] of Object.entries(FILES)) await wine.write(path, content);
}, 600_000);

afterAll(() => wine?.remove());

const envOf = ({ url, token }: World) => ({ SIGNALBOX_URL: url, SIGNALBOX_TOKEN: token });

async function monitoredWorld() {
  const world = await createWorld();
  await world.queue("init");
  return world;
}

let commands = 0;

/** Puts a message for a rule of its own, and gives its id. */
async function command(world: World, program: string, args: string[] = [], action: object = {}) {
  const name = `job${++commands}`;
  const templates = args.map((_, index) => `\${json[${index}]}`);
  await world.queue(name);
  await world.api.rules.put.mutate({
    name,
    action: { type: "command", initiationQueue: "init", program, args: templates, ...action },
  });
  await world.api.triggers.put.mutate({ name, queue: name, rules: [name] });
  return (await world.put(name, JSON.stringify(args)))[0];
}

async function ending(world: World, id: string | undefined) {
  const find = async () =>
    (await world.rest("GET", `/v1/messages/${id}/timeline`)).body.events.find(({ type }) => type === "runEnded");
  await expect.poll(find).toBeDefined();
  return find();
}

const ran = async (...args: Parameters<typeof command>) => ending(args[0], await command(...args));

/** Starts tree.cmd. Each of its two processes holds a request open for as long as it lives. */
async function startTree(world: World, action: object = {}) {
  world.receiver.respond = () => "hold";
  const id = await command(world, ".\\tree.cmd", [world.receiver.url], action);
  const responses = (await Promise.all([1, 2].map((n) => world.receiver.received(n)))).map(({ response }) => response);
  return { id, responses, gone: Promise.all(responses.map((response) => once(response, "close"))) };
}

test("apply, put and receive work, with files as PowerShell saves them", async () => {
  await using world = await createWorld();
  const program = `${FOLDER}\\new.exe`;
  const file = `\uFEFFversion: 1\r\nqueues:\r\n  - name: orders\r\nprocesses:\r\n  - name: load\r\n    program: ${program}\r\n`;
  await wine.write("work/my setup.yaml", Buffer.from(file, "utf16le"));

  expect(await wine.signalbox(envOf(world), "apply", "C:\\work\\my setup.yaml")).toMatchObject({ code: 0 });
  expect(await wine.signalbox(envOf(world), "put", "orders", "Zoë")).toMatchObject({ code: 0 });
  expect(await wine.signalbox(envOf(world), "receive", "orders", "--raw")).toEqual({ code: 0, output: "Zoë" });
  expect(await world.api.processes.get.query({ name: "load" })).toMatchObject({ program });
  expect(await world.depth("orders")).toBe(0);
});

test("the MSMQ guide's trigger runs the Windows guide's script", async () => {
  await using world = await createWorld();
  const example = async (page: string, start: RegExp) =>
    (await readFile(`docs/${page}.md`, "utf8")).split(/```\w*\n/).find((block) => start.test(block)) ?? "";
  const program = "C:\\Orders\\import.ps1";
  await wine.write("work/orders.yaml", (await example("from-msmq-triggers", /^version/)).replace(".exe", ".ps1"));
  await wine.write("Orders/import.ps1", await example("windows", /^param/));

  await wine.signalbox(envOf(world), "apply", "orders.yaml");
  await wine.signalbox(envOf(world), "put", "orders", "ten boxes", "--label", "new order", "--priority", "5");
  await using monitor = await wine.monitor(envOf(world), "office", "--allow", program, "--powershell", PWSH);
  await monitor.said("succeeded");

  expect(monitor.output()).toContain("new order came from orders with 9 characters");
});

test("an .exe gets every argument unchanged, up to Windows' limit, and its output is read in either encoding", async () => {
  await using world = await monitoredWorld();
  await using _monitor = await wine.monitor(envOf(world), "init", "--allow", NODE);
  const length = ["-p", "process.argv[1].length"];
  const room = 32_766 - `"${NODE}" -p "${length[1]}" `.length;

  expect(JSON.parse((await ran(world, "c:/TOOLS/Node.EXE", [SHOW, ...AWKWARD])).output)).toEqual(AWKWARD);
  expect((await ran(world, NODE, [...length, "x".repeat(room)])).output).toBe(`${room}\n`);
  expect((await ran(world, NODE, [...length, "x".repeat(room + 1)])).summary).toContain("32767 characters");
  expect((await ran(world, NODE, [SHOW, "a\uFF02 b"])).summary).toContain("Argument 2 holds the character U+FF02");
  expect((await ran(world, NODE, ["bytes.cjs"])).output).toBe("Köln\nKöln\n");
  expect(await ran(world, NODE, ["-e", "process.exit(-1073741819)"])).toMatchObject({ exitCode: 0xc0000005 });
});

test("a batch file gets safe arguments unchanged, and a message with another is dead-lettered at once", async () => {
  await using world = await monitoredWorld();
  const program = `${FOLDER}\\pass on.cmd`;
  await using _monitor = await wine.monitor(envOf(world), "init", "--allow", program);
  const safe = ["plain", "", "two words", "a,b;c=d", "C:\\my dir\\x", "Zoë 東京", "it's $5 *"];

  const passed = await ran(world, program, safe);
  const refused = await ran(world, program, ["fine", "x & echo ran"]);

  expect([JSON.parse(passed.output), passed.exitCode]).toEqual([safe, 3]);
  expect(refused).toMatchObject({ outcome: "refused", summary: expect.stringContaining("2 holds the character &") });
  await expect.poll(() => world.depth("SYSTEM.DEAD.LETTER")).toBe(1);
});

test("a PowerShell script gets its arguments as values and the body as input, and its exit code counts", async () => {
  await using world = await monitoredWorld();
  const program = `${FOLDER}\\it's.ps1`;
  await using _monitor = await wine.monitor(
    envOf(world),
    "init",
    "--powershell",
    PWSH,
    "--allow",
    program,
    ...["./end.ps1", "./broken.ps1", "./strict.ps1"],
  );
  const args = ["-Force", ...AWKWARD];

  expect(JSON.parse((await ran(world, program, args)).output)).toEqual([false, JSON.stringify(args), ...args]);
  expect(await ran(world, "./end.ps1", ["exit"])).toMatchObject({ outcome: "failed", exitCode: 7 });
  expect(await ran(world, "./end.ps1", ["throw"])).toMatchObject({
    exitCode: 1,
    output: expect.stringContaining('{ throw "No stock" }'),
  });
  expect(await ran(world, "./broken.ps1")).toMatchObject({ outcome: "failed", exitCode: 1 });
  expect(await ran(world, "./strict.ps1", ["one too many"])).toMatchObject({ outcome: "failed", exitCode: 1 });
  expect(await ran(world, "./end.ps1", ["go on"])).toMatchObject({ outcome: "succeeded", output: "done\r\n" });
});

test("only the file that was allowed is started", async () => {
  await using world = await monitoredWorld();
  await wine.write("work/monitor.yaml", "\uFEFFallow:\r\n  - job.cmd\r\n  - C:\\work\\gone.cmd\r\n  - .\\text.exe\r\n");
  await using _monitor = await wine.monitor(
    { ...envOf(world), WINEPATH: ".;C:\\bin" },
    "init",
    "--config",
    "monitor.yaml",
  );

  expect((await ran(world, "JOB.CMD")).output).toBe("from PATH\r\n");
  for (const program of ["job", "job.cmd.", "job.cmd ", "job.cmd::$DATA", ".\\job.cmd"])
    expect(await ran(world, program)).toMatchObject({ outcome: "refused" });
  expect((await ran(world, "C:\\work\\gone.cmd")).summary).toContain("does not exist");
  expect(await ran(world, "C:\\work\\text.exe")).toMatchObject({ outcome: "notStarted" });
  expect(await wine.signalbox(envOf(world), "monitor", "init", "--allow", "job.cmd.")).toMatchObject({
    code: 1,
    output: expect.stringContaining("cannot be allowed"),
  });
});

test.each([undefined, "for-programs"])("a program gets one token, whatever the names' case: %s", async (given) => {
  await using world = await monitoredWorld();
  const env = { signalbox_url: world.url, Signalbox_Token: world.token, Signalbox_Queue: "stale" };
  await using _monitor = await wine.monitor({ ...env, signalbox_program_token: given ?? "" }, "init", "--allow", NODE);

  const { output } = await ran(world, NODE, ["env.cjs"]);

  expect(Object.fromEntries(JSON.parse(output))).toEqual({
    ...{ SIGNALBOX_URL: world.url, SIGNALBOX_MANAGER: "main", SIGNALBOX_QUEUE: `job${commands}` },
    ...{ SIGNALBOX_MESSAGE_ID: expect.any(String), SIGNALBOX_TOKEN: given ?? world.token },
  });
});

test("a timeout ends the whole tree, orphans too", async () => {
  await using world = await monitoredWorld();
  await using _monitor = await wine.monitor(envOf(world), "init", "--allow", ".\\tree.cmd");
  const { id, gone } = await startTree(world, { timeoutSeconds: 15 });

  await gone;

  expect(await ending(world, id)).toMatchObject({ outcome: "timedOut" });
});

test("Ctrl-C does not reach programs, and the monitor leaves when they have finished", async () => {
  await using world = await monitoredWorld();
  await using monitor = await wine.monitor(envOf(world), "init", "--allow", ".\\tree.cmd");
  const { id, responses } = await startTree(world);

  await monitor.pressCtrlC();
  await monitor.said("Stopping");
  for (const response of responses) response.end();

  expect(await monitor.exited).toBe(0);
  expect(await ending(world, id)).toMatchObject({ outcome: "succeeded" });
});

test("Ctrl-C ends the tree after the grace, and the command goes back", async () => {
  await using world = await monitoredWorld();
  await using monitor = await wine.monitor(envOf(world), "init", "--allow", ".\\tree.cmd", "--grace", "0");
  const { gone } = await startTree(world);

  await monitor.pressCtrlC();
  await gone;

  expect(await monitor.exited).toBe(0);
  expect(await world.drain("init")).toMatchObject([{ backoutCount: 0 }]);
});

test("what a finished program left goes on, until a killed monitor takes it and every running tree along", async () => {
  await using world = await monitoredWorld();
  await using monitor = await wine.monitor(envOf(world), "init", "--allow", ".\\tree.cmd", ".\\leave.cmd", NODE);
  const { gone } = await startTree(world);
  await ran(world, ".\\leave.cmd", [world.receiver.url]);
  const { response } = await world.receiver.received(3);
  await ran(world, NODE, ["--version"]);
  expect(response.closed).toBe(false);

  await Promise.all([gone, once(response, "close"), monitor.kill()]);
});

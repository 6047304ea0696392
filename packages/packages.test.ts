import { execFile, execFileSync } from "node:child_process";
import { cp, mkdir, mkdtemp, readdir, readFile, rm, stat, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { promisify } from "node:util";
import { API, formatDiagnostics } from "typescript/sync";
import { afterAll, beforeAll, expect, onTestFinished, test } from "vitest";
import { isExecutable, pathDirectories } from "../bin/run-program.js";
import { CommandLine } from "../test/command-line.ts";
import { createWorld } from "../test/world.ts";
import { bundle } from "./build/bundle.ts";
import { checkOnNode20 } from "./build/check-on-node-20.ts";

const run = promisify(execFile);
const MEGABYTE = 1_000_000;

/** Node.js 20 if it is on PATH, as it is when the launcher had to fetch a newer one. The build checks for it anyway. */
const node =
  pathDirectories()
    .map((directory) => join(directory, "node"))
    .find((file) => isExecutable(file) && `${execFileSync(file, ["--version"])}`.startsWith("v20.")) ??
  process.execPath;

let project: string;
let world: Awaited<ReturnType<typeof createWorld>>;
let webhook: { secret: string; webhook: { headers: object; body: string } };

beforeAll(async () => {
  project = await mkdtemp(join(tmpdir(), "signalbox-test-"));
  await run("npm", ["pack", "./packages/client", "./packages/cli", "--pack-destination", project]);
  const tarballs = (await readdir(project)).map((file) => `./${file}`);
  await run("npm", ["install", "--offline", "--omit=optional", "--no-audit", "--prefix", project, ...tarballs], {
    cwd: project,
  });

  world = await createWorld({ clock: "real" });
  const { secret } = await world.webhookTrigger({ queue: "hooked" });
  await world.put("hooked", "Zoë");
  const { headers, body } = await world.receiver.received(1);
  webhook = { secret, webhook: { headers, body: `${body}` } };
});

afterAll(async () => {
  await world?.[Symbol.asyncDispose]();
  await rm(project, { recursive: true });
});

const start = (line: string, input?: string) =>
  new CommandLine(
    { url: world.url, token: world.token, command: [node, join(project, "node_modules/.bin/signalbox")] },
    line.split(" "),
    input,
  );
const signalbox = (line: string, input?: string) => start(line, input).ended;

async function sizeOf(name: string): Promise<number> {
  const directory = join(project, "node_modules", name);
  const files = await readdir(directory, { recursive: true });
  const sizes = await Promise.all(files.map(async (file) => (await stat(join(directory, file))).size));
  return sizes.reduce((sum, size) => sum + size);
}

test("the packages are small, bring no others with them, and have the server's version", async () => {
  const installed = await readdir(join(project, "node_modules"));
  const versionIn = async (folder) => JSON.parse(await readFile(join(folder, "package.json"), "utf8")).version;

  expect(installed.filter((name) => !name.startsWith("."))).toEqual(["signalbox-cli", "signalbox-client"]);
  expect(await sizeOf("signalbox-client")).toBeLessThan(2 * MEGABYTE);
  expect(await sizeOf("signalbox-cli")).toBeLessThan(20 * MEGABYTE);
  for (const folder of ["packages/cli", "packages/client"]) expect(await versionIn(folder)).toBe(await versionIn("."));
});

test("a strict project compiles against the SDK, and runs it by import, by require and on fetch", async () => {
  const files = ["program.mts", "program.cts"];
  for (const file of files) await cp("packages/user-program.ts", join(project, file));
  const strict = "--strict --exactOptionalPropertyTypes --module node16 --target es2022 --lib es2022,dom".split(" ");
  await run(resolve("node_modules/.bin/tsc"), [...strict, ...files], { cwd: project });
  // Node's own fetch needs Buffer, so it is hidden only while the SDK loads.
  const withoutNode = "const { Buffer } = globalThis; delete globalThis.Buffer; delete globalThis.setImmediate;";
  const ways = {
    import: [[], 'const { run } = await import("./program.mjs");'],
    require: [["--no-experimental-require-module"], 'const { run } = await import("./program.cjs");'],
    fetch: [
      ["--conditions=workerd"],
      `${withoutNode} const { run } = await import("./program.mjs"); globalThis.Buffer = Buffer;`,
    ],
  };

  for (const [queue, [flags, load]] of Object.entries(ways)) {
    const given = JSON.stringify({ url: world.url, token: world.token, queue, ...webhook });
    const script = `${load} console.log(JSON.stringify(await run(${given})));`;
    const { stdout } = await run(node, [...flags, "--input-type=module", "--eval", script], { cwd: project });

    expect(JSON.parse(stdout)).toEqual({
      bodies: [[...Buffer.from("Zoë")], [255, 0], [...Buffer.from('{"total":1}')]],
      name: queue,
      wrongInput: "invalid_request",
      missing: "not_found",
      webhookId: webhook.webhook.headers["webhook-id"],
      forged: "invalid_signature",
    });
    expect(await world.depth(queue)).toBe(0);
  }
});

test("the SDK's types are exactly the server's", () => {
  using compiler = new API({ cwd: process.cwd() });
  const files = [resolve("packages/exact-types.ts")];
  const program = compiler.createProgram(files, compiler.parseConfigFile(resolve("tsconfig.json")).options);

  expect(formatDiagnostics(program.getSemanticDiagnostics(files), compiler)).toBe("");
});

test("the command line manages a queue, and puts and receives messages", async () => {
  expect(await signalbox("queue put orders --file -", "maxDepth: 5")).toMatchObject({ code: 0, stderr: "" });
  expect((await signalbox("put orders --lines", "1\n2\n")).stdout).toBe("Put 2 messages.\n");
  expect((await signalbox("receive orders --raw")).stdout).toBe("1");
  expect((await signalbox("export")).stdout).toContain("maxDepth: 5");
});

test("every part of the command line loads", async () => {
  const directory = join(project, "node_modules/signalbox-cli/dist");
  const parts = (await readdir(directory)).filter((file) => file.endsWith(".js") && file !== "signalbox.js");
  const script = `for (const part of ${JSON.stringify(parts)}) await import("./" + part);`;

  expect(parts.join()).toMatch(/listen.*monitor/);
  expect(await run(node, ["--input-type=module", "--eval", script], { cwd: directory })).toEqual({
    stdout: "",
    stderr: "",
  });
});

test("help needs no server, and the server's commands say what to install or run the server beside them", async () => {
  const command = join(project, "node_modules/.bin/signalbox");
  expect((await run(node, [command, "queue", "put", "--help"], { env: {} })).stdout).toContain("--max-depth");
  expect(await signalbox("start --port 0")).toMatchObject({ code: 1, stderr: expect.stringContaining("npm install") });

  const server = join(project, "node_modules/signalbox");
  onTestFinished(() => rm(server, { recursive: true }));
  await mkdir(join(server, "bin"), { recursive: true });
  await cp("package.json", join(server, "package.json"));
  await writeFile(join(server, "bin/signalbox.js"), "console.log(...process.argv.slice(2));");
  expect(await signalbox("admin check --json")).toMatchObject({ code: 0, stdout: "admin check --json\n" });
});

test("the build refuses what Node.js 20 lacks, and the server's code", async () => {
  const file = join(project, "too-new.ts");
  await writeFile(file, 'import { globSync } from "node:fs"; Promise.withResolvers(); new Set().values().toArray();');

  expect(() => checkOnNode20([file, resolve("cli/signalbox.ts")])).toThrow(/globSync.*withResolvers.*toArray/s);
  await expect(bundle({ entry: "cli/start.ts", platform: "node", outputs: [{ dir: project }] })).rejects.toThrow(
    "a part of the server",
  );
});

import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { expect, onTestFinished, test } from "vitest";

const SERVER = `
  import { createServer } from "node:http";
  import { launch } from ${JSON.stringify(new URL("launch.js", import.meta.url).href)};
  await launch(async () => {
    const server = createServer((request, response) => response.end(String(process.pid))).listen(0, "127.0.0.1", () =>
      console.log("http://127.0.0.1:" + server.address().port));
    process.on("SIGINT", () => console.log("SIGINT"));
    process.on("SIGUSR2", () => process.exit(7));
  });`;

/** A server behind the launcher, as under npm, and in a process group of its own, as in a terminal. */
async function launchServer() {
  const directory = mkdtempSync(join(tmpdir(), "signalbox-test-"));
  onTestFinished(() => rmSync(directory, { recursive: true }));
  writeFileSync(join(directory, "server.mjs"), SERVER);
  const env = { ...process.env, npm_lifecycle_script: "exec node bin/signalbox.js start" };
  const launcher = spawn(process.execPath, [join(directory, "server.mjs")], { env, detached: true });
  const lines = createInterface(launcher.stdout)[Symbol.asyncIterator]();
  return { launcher, lines, url: (await lines.next()).value };
}

test("Ctrl-C reaches the server once, and its exit code comes back", async () => {
  const { launcher, lines, url } = await launchServer();
  const exited = once(launcher, "exit");

  process.kill(-Number(launcher.pid), "SIGINT");
  expect((await lines.next()).value).toBe("SIGINT");
  process.kill(await (await fetch(url)).json(), "SIGUSR2");

  expect(await Array.fromAsync(lines)).toEqual([]);
  expect(await exited).toEqual([7, null]);
});

test("killing the launcher leaves no server on the port", async () => {
  const { launcher, lines, url } = await launchServer();
  expect((await fetch(url)).ok).toBe(true);

  launcher.kill("SIGKILL");

  expect((await lines.next()).done).toBe(true);
  await expect(fetch(url)).rejects.toThrow();
});

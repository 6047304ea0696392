import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtemp, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect } from "vitest";
import { provideProgram } from "../bin/tasks/provide-program.js";
import { freePort } from "./free-port.ts";

/** A real forward proxy on loopback, which wants a login. `settings` are further lines of its configuration. */
export async function startTinyproxy(...settings: string[]) {
  const program = await provideProgram("/usr/bin/tinyproxy", "tinyproxy-bin");
  const [port, folder] = await Promise.all([freePort(), mkdtemp(join(tmpdir(), "tinyproxy-"))]);
  const file = join(folder, "tinyproxy.conf");
  const lines = [`Port ${port}`, "Listen 127.0.0.1", "Timeout 600", "LogLevel Info", "BasicAuth signalbox se.same"];
  await writeFile(file, [...lines, ...settings, ""].join("\n"));
  const child = spawn(program, ["-d", "-c", file], { stdio: ["ignore", "pipe", "inherit"] });
  let log = "";
  child.stdout.on("data", (chunk) => {
    log += chunk;
  });
  await expect.poll(() => log).toContain("Accepting connections");
  return {
    url: `http://signalbox:se%2Esame@127.0.0.1:${port}`,
    /** Where it has been asked to connect to. */
    tunnels: () => [...log.matchAll(/: CONNECT (\S+) HTTP/g)].map(([, target]) => target),
    async [Symbol.asyncDispose]() {
      if (child.kill("SIGKILL")) await once(child, "exit");
      await rm(folder, { recursive: true, force: true });
    },
  };
}

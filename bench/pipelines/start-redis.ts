import { execFileSync } from "node:child_process";
import { freePort } from "../machine/listen.ts";
import { provideStore } from "../machine/provide-store.ts";
import { isListening, startProcess } from "../machine/start-process.ts";
import type { Store } from "./pipeline.ts";

export async function startRedis(resources: AsyncDisposableStack, folder: string): Promise<Store> {
  const command = await provideStore("redis-server", 8);
  const port = await freePort();
  const settings = { bind: "127.0.0.1", port, dir: folder, save: "", appendonly: "yes", appendfsync: "always" };
  const args = Object.entries(settings).flatMap(([name, value]) => [`--${name}`, String(value)]);
  const { pid } = await startProcess(resources, { command, args, folder, isReady: () => isListening(port) });
  const version = /v=(\S+)/.exec(execFileSync(command, ["--version"], { encoding: "utf8" }))?.[1];
  return { url: `redis://127.0.0.1:${port}`, pid, version: `Redis ${version}` };
}

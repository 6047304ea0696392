import { type ChildProcessWithoutNullStreams, spawn } from "node:child_process";
import { EventEmitter, once } from "node:events";
import type { TenantClient } from "./tenant-client.ts";

/** A real `signalbox monitor`. */
export class MonitorProcess {
  /** Its own output and its programs'. */
  output = "";
  readonly exited: Promise<number | null>;
  readonly #child: ChildProcessWithoutNullStreams;
  readonly #events = new EventEmitter();

  constructor(tenant: TenantClient, ...args: string[]) {
    const env = { ...process.env, SIGNALBOX_URL: tenant.url, SIGNALBOX_TOKEN: tenant.token };
    this.#child = spawn(process.execPath, ["cli/signalbox.ts", "monitor", ...args], { env });
    for (const stream of [this.#child.stdout, this.#child.stderr]) {
      stream.setEncoding("utf8").on("data", (text: string) => {
        this.output += text;
        this.#events.emit("output");
      });
    }
    this.exited = once(this.#child, "close").then(([code]) => code);
  }

  static async start(tenant: TenantClient, ...args: string[]): Promise<MonitorProcess> {
    const monitor = new MonitorProcess(tenant, ...args);
    await monitor.said("is ready");
    return monitor;
  }

  count(text: string): number {
    return this.output.split(text).length - 1;
  }

  async said(text: string, times = 1): Promise<void> {
    const closed = this.exited.then(() => true);
    while (this.count(text) < times) {
      if ((await Promise.race([once(this.#events, "output"), closed])) === true)
        throw new Error(`The monitor ended before it said "${text}":\n${this.output}`);
    }
  }

  signal(name: NodeJS.Signals = "SIGTERM"): void {
    this.#child.kill(name);
  }

  /** Every run has been reported once this has resolved. */
  stop(): Promise<number | null> {
    this.signal();
    return this.exited;
  }

  async [Symbol.asyncDispose](): Promise<void> {
    await this.stop();
  }
}

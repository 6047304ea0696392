import { type ChildProcess, spawn } from "node:child_process";
import { once } from "node:events";
import { createInterface } from "node:readline";
import { freePort } from "../../test/free-port.ts";
import { COMMAND } from "../pipelines/installation.ts";
import { type FaultyProxy, startProxy } from "./proxy.ts";
import type { Site } from "./site.ts";

const WARNING_LEVEL = '{"level":40';
const ERROR_LEVEL = '{"level":50';
/** The warnings which say that a worker could not record what it had done. */
const OF_THE_DATABASE = /commit|lane/;
const NAME_CALLER = new URL("name-caller.ts", import.meta.url).href;

/** One Signalbox process, which reaches the database through a proxy of its own. */
export class ServerProcess {
  readonly role: "web" | "worker";
  readonly url: string;
  readonly proxy: FaultyProxy;
  readonly #site: Site;
  #child: ChildProcess | undefined;

  private constructor(site: Site, role: "web" | "worker", port: number, proxy: FaultyProxy) {
    this.#site = site;
    this.role = role;
    this.url = `http://127.0.0.1:${port}`;
    this.proxy = proxy;
  }

  static async create(resources: AsyncDisposableStack, site: Site, role: "web" | "worker"): Promise<ServerProcess> {
    const proxy = await startProxy(resources, () => (site.fenced ? undefined : { path: site.database.socket }));
    const server = new ServerProcess(site, role, await freePort(), proxy);
    resources.defer(() => server.end("SIGKILL"));
    return server;
  }

  async start(): Promise<void> {
    const { dataDirectory, database, complaints, incidents } = this.#site;
    const { username, pathname } = new URL(database.url);
    const env = {
      ...process.env,
      DATABASE_URL: `postgresql://${username}@127.0.0.1:${this.proxy.port}${pathname}`,
      SIGNALBOX_ALLOW_NETWORKS: "127.0.0.0/8",
      SIGNALBOX_ALLOW_CUSTOMER_NETWORKS: "127.0.0.0/8",
      SIGNALBOX_PROCESSES: "1",
    };
    const args = [COMMAND, "start", "--role", this.role, "--port", new URL(this.url).port, "--data-dir", dataDirectory];
    const child = spawn(process.execPath, ["--import", NAME_CALLER, ...args], {
      env,
      stdio: ["ignore", "pipe", "pipe"],
    });
    this.#child = child;
    let lastLines: string[] = [];
    createInterface(child.stderr).on("line", (line) => {
      lastLines = [...lastLines.slice(-15), line];
      // Without its time, so that an error which comes again and again is reported once.
      if (line.startsWith(ERROR_LEVEL)) complaints.push(line.replace(/"time":\d+,/, ""));
      if (line.startsWith(WARNING_LEVEL)) {
        const { msg, time } = JSON.parse(line);
        if (OF_THE_DATABASE.test(msg))
          incidents.push({ cause: `logged "${msg}"`, logged: true, pid: child.pid, from: time, until: time });
      }
    });
    const ready = Promise.withResolvers<void>();
    createInterface(child.stdout).on("line", (line) => line.includes("is ready at") && ready.resolve());
    child.once("close", (code, signal) => {
      if (this.#child !== child) return;
      const complaint = `A ${this.role} process ended unasked, with ${signal ?? `code ${code}`}:\n${lastLines.join("\n")}`;
      complaints.push(complaint);
      ready.reject(new Error(complaint));
    });
    await ready.promise;
  }

  get pid(): number | undefined {
    return this.#child?.pid;
  }

  signal(signal: "SIGSTOP" | "SIGCONT"): void {
    this.#child?.kill(signal);
  }

  async end(signal: "SIGKILL" | "SIGTERM"): Promise<void> {
    const child = this.#child;
    this.#child = undefined;
    if (child?.kill(signal)) await once(child, "exit");
  }
}

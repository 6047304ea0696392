import { type ChildProcess, spawn } from "node:child_process";
import { once } from "node:events";
import { createInterface } from "node:readline";
import { freePort } from "../../test/free-port.ts";
import { COMMAND } from "../pipelines/installation.ts";
import { type FaultyProxy, startProxy } from "./proxy.ts";

export interface Site {
  dataDirectory: string;
  databaseUrl: string;
  /** What the servers logged as errors, and any exit that was not asked for. */
  complaints: string[];
}

const ERROR_LEVEL = '{"level":50';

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
    const socketFolder = new URL(site.databaseUrl).searchParams.get("host");
    const proxy = await startProxy(resources, { path: `${socketFolder}/.s.PGSQL.5432` });
    const server = new ServerProcess(site, role, await freePort(), proxy);
    resources.defer(() => server.end("SIGKILL"));
    return server;
  }

  async start(): Promise<void> {
    const { dataDirectory, databaseUrl, complaints } = this.#site;
    const { username, pathname } = new URL(databaseUrl);
    const env = {
      ...process.env,
      DATABASE_URL: `postgresql://${username}@127.0.0.1:${this.proxy.port}${pathname}`,
      SIGNALBOX_ALLOW_NETWORKS: "127.0.0.0/8",
    };
    const args = [COMMAND, "start", "--role", this.role, "--port", new URL(this.url).port, "--data-dir", dataDirectory];
    const child = spawn(process.execPath, args, { env, stdio: ["ignore", "pipe", "pipe"] });
    this.#child = child;
    let lastLines: string[] = [];
    createInterface(child.stderr).on("line", (line) => {
      lastLines = [...lastLines.slice(-15), line];
      if (line.startsWith(ERROR_LEVEL)) complaints.push(line);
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

  signal(signal: "SIGSTOP" | "SIGCONT"): void {
    this.#child?.kill(signal);
  }

  async end(signal: "SIGKILL" | "SIGTERM"): Promise<void> {
    const child = this.#child;
    this.#child = undefined;
    if (child?.kill(signal)) await once(child, "exit");
  }
}

import { execFile, spawn } from "node:child_process";
import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { closeSync, openSync, readFileSync } from "node:fs";
import { cp, mkdir, mkdtemp, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { promisify } from "node:util";
import { expect } from "vitest";
import { findProgram } from "../../bin/run-program.js";

const run = promisify(execFile);

export const NODE = "C:\\tools\\node.exe";
export const PWSH = "C:\\tools\\powershell\\pwsh.exe";
const SIGNALBOX = "C:\\app\\node_modules\\signalbox-cli\\dist\\signalbox.js";
const CONSOLE = "C:\\app\\console.cjs";

type Environment = Record<string, string>;

interface Started {
  output(): string;
  exited: Promise<number | null>;
}

export interface WineMonitor extends Started, AsyncDisposable {
  said(text: string, times?: number): Promise<void>;
  /** Wine 8 cannot send Ctrl-Break. */
  pressCtrlC(): Promise<void>;
  /** As Task Manager does. */
  kill(): Promise<unknown>;
}

/** A Windows of its own, with Node.js 20, PowerShell 7 and the packed signalbox-cli. Commands start in C:\work. */
export class Wine {
  readonly #folder: string;
  readonly #env: NodeJS.ProcessEnv;

  private constructor(folder: string) {
    this.#folder = folder;
    this.#env = {
      ...process.env,
      WINEPREFIX: join(folder, "prefix"),
      WINEDEBUG: "-all",
      WINEDLLOVERRIDES: "mshtml=;winemenubuilder.exe=",
      LC_ALL: "C.UTF-8",
      POWERSHELL_TELEMETRY_OPTOUT: "1",
      POWERSHELL_UPDATECHECK: "Off",
    };
  }

  static async create(): Promise<Wine> {
    if (!findProgram("wine")) throw new Error("Install Wine: apt-get install --no-install-recommends wine wine64");
    return new Wine(await mkdtemp(join(tmpdir(), "signalbox-wine-")));
  }

  async install(): Promise<void> {
    const conda = findProgram("micromamba", "mamba", "conda");
    if (!conda) throw new Error("Install micromamba, which fetches Node.js and PowerShell for Windows.");
    // Wine's server would otherwise leave after each command, and fail the next if that came just then.
    await mkdir(this.#path(".."));
    await once(spawn("wineserver", ["-p60"], { env: this.#env, stdio: "ignore" }), "exit");
    // Without mscoree and mshtml Wine fetches neither Mono nor Gecko. Later, PowerShell needs mscoree to be there.
    const withoutMono = { WINEDLLOVERRIDES: `mscoree=;${this.#env.WINEDLLOVERRIDES}` };
    await this.#start(["winecfg", "-v", "win10"], withoutMono, this.#folder).exited;
    const tools = ["--override-channels", "-c", "conda-forge", "nodejs=20", "powershell=7"];
    const env = { ...process.env, CONDA_SUBDIR: "win-64" };
    await run(conda, ["create", "-qy", "-p", this.#path("tools"), ...tools], { env });

    const app = this.#path("app");
    await Promise.all([app, this.#path("work")].map((folder) => mkdir(folder)));
    const { stdout } = await run("npm", ["pack", "./packages/cli", "--pack-destination", app]);
    const forWindows = ["--os=win32", "--cpu=x64", "--ignore-scripts", "--no-audit", "--prefix", app];
    await run("npm", ["install", ...forWindows, `./${stdout.trim().split("\n").at(-1)}`], { cwd: app });
    await cp("test/wine/console.cjs", join(app, "console.cjs"));
  }

  /** The path is from the top of drive C, with forward slashes. */
  async write(path: string, content: string | Buffer): Promise<void> {
    await mkdir(dirname(this.#path(path)), { recursive: true });
    await writeFile(this.#path(path), content);
  }

  async signalbox(env: Environment, ...args: string[]): Promise<{ code: number | null; output: string }> {
    const { exited, output } = this.#start([NODE, SIGNALBOX, ...args], env);
    return { code: await exited, output: output() };
  }

  async monitor(env: Environment, ...args: string[]): Promise<WineMonitor> {
    const started = this.#start([NODE, CONSOLE, "start", SIGNALBOX, "monitor", ...args], env);
    const ids = (): string[] => started.output().split(/\s/, 2);
    let running = true;
    void started.exited.then(() => (running = false));
    const monitor: WineMonitor = {
      ...started,
      said: (text, times = 1) =>
        expect.poll(started.output).toSatisfy((output: string) => output.split(text).length > times),
      pressCtrlC: async () => expect(await this.#start([NODE, CONSOLE, "ctrl-c", ...ids()]).exited).toBe(0),
      kill: () => this.#start(["taskkill", "/f", "/pid", `${ids()[0]}`]).exited,
      [Symbol.asyncDispose]: async () => void (running && (await monitor.kill())),
    };
    await monitor.said("is ready");
    return monitor;
  }

  async remove(): Promise<void> {
    // It fails if the prefix's server has already left.
    await run("wineserver", ["-k"], { env: this.#env }).catch(() => undefined);
    await run("wineserver", ["-w"], { env: this.#env }).catch(() => undefined);
    await rm(this.#folder, { recursive: true });
  }

  #path(path: string): string {
    return join(this.#folder, "prefix/drive_c", path);
  }

  /** Output goes to a file, because Node.js for Windows cannot open a Unix pipe. */
  #start(args: string[], env: Environment = {}, cwd = this.#path("work")): Started {
    const file = join(this.#folder, randomUUID());
    const descriptor = openSync(file, "a");
    const child = spawn("wine", args, {
      cwd,
      env: { ...this.#env, ...env },
      stdio: ["ignore", descriptor, descriptor],
    });
    closeSync(descriptor);
    return { output: () => readFileSync(file, "utf8"), exited: once(child, "exit").then(([code]) => code) };
  }
}

import { type ChildProcessWithoutNullStreams, spawn } from "node:child_process";
import { EventEmitter, once } from "node:events";

interface Tenant {
  url: string;
  token: string;
  /** Node.js and the script to run, if not this checkout's own. */
  command?: [string, string];
}

export interface Ended {
  code: number | null;
  stdout: string;
  stderr: string;
  bytes: Buffer;
}

/** A real `signalbox` command. */
export class CommandLine {
  readonly ended: Promise<Ended>;
  readonly #child: ChildProcessWithoutNullStreams;
  readonly #events = new EventEmitter();
  readonly #output = { stdout: [] as Buffer[], stderr: [] as Buffer[] };

  constructor({ url, token, command }: Tenant, args: string[], input: string | Buffer = "") {
    const env = { ...process.env, SIGNALBOX_URL: url, SIGNALBOX_TOKEN: token };
    const [node, script] = command ?? [process.execPath, "cli/signalbox.ts"];
    this.#child = spawn(node, [script, ...args], { env });
    // A command that refuses its input stops reading it.
    this.#child.stdin.on("error", () => undefined).end(input);
    for (const name of ["stdout", "stderr"] as const) {
      this.#child[name].on("data", (chunk: Buffer) => {
        this.#output[name].push(chunk);
        this.#events.emit("output");
      });
    }
    this.ended = once(this.#child, "close").then(([code]) => {
      const bytes = Buffer.concat(this.#output.stdout);
      return { code, bytes, stdout: `${bytes}`, stderr: `${Buffer.concat(this.#output.stderr)}` };
    });
  }

  get output(): string {
    return Buffer.concat([...this.#output.stdout, ...this.#output.stderr]).toString();
  }

  async said(text: string, times = 1): Promise<void> {
    const closed = this.ended.then(() => true);
    while (this.output.split(text).length <= times) {
      if ((await Promise.race([once(this.#events, "output"), closed])) === true)
        throw new Error(`The command ended before it said "${text}":\n${this.output}`);
    }
  }

  stop(signal: NodeJS.Signals = "SIGINT"): Promise<Ended> {
    this.#child.kill(signal);
    return this.ended;
  }

  async [Symbol.asyncDispose](): Promise<void> {
    await this.stop("SIGKILL");
  }
}

/** Runs a command to its end. The line is split at spaces; give a list for arguments that hold one. */
export function signalbox(tenant: Tenant, line: string | string[], input?: string | Buffer): Promise<Ended> {
  return new CommandLine(tenant, typeof line === "string" ? line.split(" ") : line, input).ended;
}

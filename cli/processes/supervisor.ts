import cluster, { type Worker } from "node:cluster";
import { extname, join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import type { FromChild, ToChild } from "./child.ts";
import type { ServeTask } from "./serve.ts";

/** In the package the sources are compiled, and end in .js. */
const CHILD = join(import.meta.dirname, `child${extname(import.meta.filename)}`);
/** Between tries to start a replacement, which fails for as long as the database is away. */
const RETRY_MS = 1000;

/** A child that cannot be reached has ended, or is about to, and that is handled where it exits. */
function tell(child: Worker | undefined, message: ToChild): void {
  child?.send(message, () => undefined);
}

/** Keeps a number of server processes running behind one port. It serves nothing itself, and they end when it does. */
export class Supervisor implements AsyncDisposable {
  /** By their numbers, from 1. A replacement takes the number of the process that it replaces. */
  readonly #children = new Map<number, Worker>();
  readonly #serving = new Set<number>();
  readonly #task: ServeTask;
  #keepers: Promise<void>[] = [];
  #stopping = false;

  private constructor(task: ServeTask) {
    this.#task = task;
  }

  /** Resolves once every process serves. If one cannot start, all are stopped. */
  static async start(task: ServeTask, count: number): Promise<Supervisor> {
    cluster.setupPrimary({ exec: CHILD, args: [], serialization: "advanced" });
    const supervisor = new Supervisor(task);
    const starts = Array.from({ length: count }, () => Promise.withResolvers<void>());
    supervisor.#keepers = starts.map((start, index) => supervisor.#keep(index + 1, start));
    try {
      await Promise.all(starts.map(({ promise }) => promise));
    } catch (error) {
      await supervisor[Symbol.asyncDispose]();
      throw error;
    }
    return supervisor;
  }

  /** Lets every process finish what it has begun. */
  async [Symbol.asyncDispose](): Promise<void> {
    this.#stopping = true;
    for (const child of this.#children.values()) tell(child, { type: "stop" });
    await Promise.all(this.#keepers);
  }

  async #keep(number: number, start: PromiseWithResolvers<void>): Promise<void> {
    for (let first = true; !this.#stopping; first = false) {
      const config = { ...this.#task.config, printsSetupLink: first && number === 1 };
      const task = { ...this.#task, config, demo: this.#task.demo && number === 1 };
      const { served, cause } = await this.#run(number, task, start.resolve);
      if (first && !served) return start.reject(new Error(cause));
      if (this.#stopping) return;
      console.error(`${cause} Another takes its place.`);
      if (!served) await sleep(RETRY_MS);
    }
  }

  /** Runs one process to its end. */
  #run(number: number, task: ServeTask, onServing: () => void): Promise<{ served: boolean; cause: string }> {
    const child = cluster.fork();
    this.#children.set(number, child);
    let failure: string | undefined;
    child.on("message", (message: FromChild) => {
      if (message.type === "hello") tell(child, this.#stopping ? { type: "stop" } : { type: "serve", number, task });
      else if (message.type === "failed") failure = message.cause;
      else if (message.type === "serving") {
        this.#serving.add(number);
        onServing();
      } else this.#relay(number, message);
    });
    return new Promise((resolve) => {
      const end = (cause: string): void => resolve({ served: this.#serving.delete(number), cause: failure ?? cause });
      const name = `Process ${number} (pid ${child.process.pid})`;
      child.process.once("close", (code, signal) => end(`${name} ended with ${signal ?? `code ${code}`}.`));
      // A process that could not be made also closes. Any other error is of a message to one that is ending.
      child.on("error", () => undefined);
    });
  }

  /** Children can talk only to their supervisor, so it passes on what they ask of each other. */
  #relay(from: number, message: Extract<FromChild, { type: "gatherMetrics" | "metrics" }>): void {
    if (message.type === "metrics") {
      tell(this.#children.get(message.to), { ...message, from });
      return;
    }
    const others = [...this.#serving].filter((number) => number !== from);
    tell(this.#children.get(from), { type: "metricsComing", scrape: message.scrape, count: others.length });
    for (const number of others)
      tell(this.#children.get(number), { type: "giveMetrics", scrape: message.scrape, from });
  }
}

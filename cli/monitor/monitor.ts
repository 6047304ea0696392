import { randomUUID } from "node:crypto";
import { hostname } from "node:os";
import { consume } from "../../client/consume.ts";
import { bytesOf, type Message, type ReceiveOptions, type Signalbox, type SignalboxError } from "../../client/index.ts";
import { allowedProgram, type MonitorSettings } from "./monitor-settings.ts";
import type { Platform } from "./platform.ts";
import { programEnvironment } from "./program-environment.ts";
import { type RunResult, runProgram } from "./run-program.ts";

const ANNOUNCE_MS = 15_000;
/** A call that is this overdue is on a connection that died unnoticed, as they do while a machine sleeps. */
const OVERDUE_MS = 10_000;

export interface MonitorSetup extends MonitorSettings {
  platform: Platform;
  client: Signalbox;
  url: string;
  queue: string;
  log(line: string): void;
}

/** Starts the programs that one initiation queue asks for. It is a consumer whose acks say how each run ended. */
export class Monitor {
  readonly #setup: MonitorSetup;
  readonly #id = randomUUID();
  readonly #ref: { name: string; manager: string; host: string };
  /** By receipt: the ends of runs that the server has yet to hear of. */
  readonly #results = new Map<string, RunResult>();
  readonly #wrongQueue = new AbortController();
  #running = 0;
  #connected = false;
  #lastError = "";

  constructor(setup: MonitorSetup) {
    this.#setup = setup;
    this.#ref = { name: setup.queue, manager: setup.manager, host: hostname().slice(0, 100) || "localhost" };
  }

  /** `finish` stops it taking more work. `abort` ends the programs that still run, and gives their messages back. */
  async run(finish: AbortSignal, abort: AbortSignal): Promise<void> {
    const { client, queue, manager, concurrency, lease } = this.#setup;
    const reader = {
      receive: (_: string, options: ReceiveOptions) => this.#receive(options),
      ack: (_: string, receipts: string[]) => this.#reportEnds(receipts),
      release: client.release.bind(client),
      extend: client.extend.bind(client),
    };
    const announcing = setInterval(() => this.#connected && void this.#announce(), ANNOUNCE_MS);
    try {
      await consume(reader, queue, (message, lost) => this.#handle(message, lost, abort), {
        ...{ manager, concurrency, leaseSeconds: lease, signal: AbortSignal.any([finish, this.#wrongQueue.signal]) },
        onError: (error) => this.#complain(error),
      });
      this.#wrongQueue.signal.throwIfAborted();
    } finally {
      clearInterval(announcing);
      if (this.#connected) await this.#announce(true);
    }
  }

  /** An outage gives the same error again and again, and it is said once. */
  #complain(error: unknown): void {
    const { message } = error as Error;
    if (message !== this.#lastError) this.#setup.log(message);
    this.#lastError = message;
  }

  async #announce(leaving = false): Promise<void> {
    const { client, concurrency } = this.#setup;
    const announcement = { ...this.#ref, id: this.#id, concurrency, running: this.#running, leaving };
    await client.api.triggering.announce
      .mutate(announcement, { signal: AbortSignal.timeout(OVERDUE_MS) })
      .catch((error: unknown) => this.#complain(error));
  }

  async #receive(options: ReceiveOptions): Promise<Message[]> {
    const { client, queue, manager, log } = this.#setup;
    // The first receive does not wait, so that "ready" is said only once the queue is open.
    const waitSeconds = this.#connected ? (options.waitSeconds ?? 0) : 0;
    const overdue = AbortSignal.timeout(waitSeconds * 1000 + OVERDUE_MS);
    const signal = AbortSignal.any([overdue, options.signal ?? overdue]);
    try {
      const messages = await client.receive(queue, { ...options, waitSeconds, signal });
      if (!this.#connected) {
        this.#connected = true;
        this.#lastError = "";
        await this.#announce();
        log(`The monitor is ready on ${queue}@${manager}.`);
      }
      return messages;
    } catch (error) {
      if (!options.signal?.aborted) this.#connected = false;
      if (overdue.aborted) return [];
      throw error;
    }
  }

  async #handle(message: Message, lost: AbortSignal, abort: AbortSignal): Promise<void> {
    this.#running++;
    const result = await this.#start(message, AbortSignal.any([lost, abort])).finally(() => this.#running--);
    if (lost.aborted) this.#setup.log(`${message.id} lost its lease, and went back to the initiation queue.`);
    else this.#results.set(message.receipt, result);
    const { outcome, exitCode, signal, output } = result;
    const detail = signal ?? (exitCode === undefined ? output : `exit code ${exitCode}`);
    this.#setup.log(`${message.id} ${JSON.stringify(message.command?.program ?? "")} ${outcome}: ${detail}`);
  }

  async #start(message: Message, stop: AbortSignal): Promise<RunResult> {
    const { platform, client, url, allow, timeout = Number.POSITIVE_INFINITY } = this.#setup;
    const { command, receipt } = message;
    if (!command) return { outcome: "refused", output: "The message names no program." };
    const program = allowedProgram(platform, allow, command.program);
    if (!program) return { outcome: "refused", output: "It was not told to allow that program. Add it with --allow." };

    let reported: Promise<unknown> | undefined;
    const result = await runProgram({
      ...{ platform, program, args: command.args, stop },
      env: programEnvironment(platform, url, message),
      input: bytesOf(message),
      timeoutSeconds: Math.min(timeout, command.timeoutSeconds || timeout),
      onStart: () => {
        reported = client.api.triggering.runStarted
          .mutate({ ...this.#ref, receipt }, { signal: AbortSignal.timeout(OVERDUE_MS) })
          .catch((error: unknown) => this.#complain(error));
      },
    });
    await reported;
    return result;
  }

  /** It is called again with the same receipts after an outage. */
  async #reportEnds(receipts: string[]): Promise<void> {
    const reports = receipts.map(async (receipt) => {
      const result = this.#results.get(receipt);
      if (!result) return;
      await this.#setup.client.api.triggering.runEnded
        .mutate({ ...this.#ref, receipt, ...result })
        .catch((error: SignalboxError) => {
          if (error.transient) throw error;
          if (error.code === "conflict") this.#wrongQueue.abort(error);
          else this.#complain(error);
        });
      this.#results.delete(receipt);
    });
    const failed = (await Promise.allSettled(reports)).find(({ status }) => status === "rejected");
    if (failed?.status === "rejected") throw failed.reason;
  }
}

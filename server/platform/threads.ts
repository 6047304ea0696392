import { availableParallelism } from "node:os";
import { Piscina } from "piscina";
import { type ErrorCode, type ErrorDetails, Refusal } from "./errors.ts";
import { LoopAllowance } from "./loop-allowance.ts";

/** At least two, so that one is always left for a tenant other than the busiest. */
const THREADS = Math.max(2, Math.min(availableParallelism(), 8));
const THREADS_PER_TENANT = THREADS >> 1;
/** A thread takes a few hundred milliseconds to load its modules, so it is kept for the next piece of work. */
const IDLE_MS = 60_000;

/** A function that a worker thread can run. Input and output are copied, and a Buffer arrives as a Uint8Array. */
export interface ThreadTask<Input, Output> {
  moduleUrl: string;
  run: (input: Input) => Output | Promise<Output>;
}

/** `run` must be exported under its own name from the module at `moduleUrl`, which is usually `import.meta.url`. */
export function threadTask<Input, Output>(
  moduleUrl: string,
  run: (input: Input) => Output | Promise<Output>,
): ThreadTask<Input, Output> {
  return { moduleUrl, run };
}

/** A Buffer that has passed between threads is a Uint8Array. This makes it a Buffer again, without a copy. */
export function asBuffer({ buffer, byteOffset, byteLength }: Uint8Array): Buffer {
  return Buffer.from(buffer, byteOffset, byteLength);
}

type Answer = { output: unknown } | { refusal: [ErrorCode, string, ErrorDetails] };

/** Where a worker thread begins. An error loses its class when it is copied, so a refusal travels as a value. */
export async function runInThread(job: { moduleUrl: string; name: string; input: unknown }): Promise<Answer> {
  try {
    return { output: await (await import(job.moduleUrl))[job.name](job.input) };
  } catch (error) {
    if (error instanceof Refusal) return { refusal: [error.code, error.message, error.details] };
    throw error;
  }
}

/** Runs costly work off the event loop. Tenants take turns, and none has more than half of the threads. */
export class Threads {
  /** For work that is usually too small to be worth a thread. */
  readonly onLoop = new LoopAllowance();
  #pool: Piscina | undefined;
  /** The tenant that was served last comes last. */
  readonly #tenants = new Map<number, { running: number; waiting: { since: number; start(): void }[] }>();
  #running = 0;
  /** By tenant: how many places for large input are taken, and the callers that wait for one. */
  readonly #places = new Map<number, { taken: number; waiting: (() => void)[] }>();

  /**
   * For work that reads a large input before it runs. A tenant has as many places as threads, so no more is read than
   * can be worked on. Ask for no second place, and wait for no other request, while you hold one.
   */
  async place(tenantId: number): Promise<Disposable> {
    const places = this.#places.get(tenantId) ?? { taken: 0, waiting: [] };
    this.#places.set(tenantId, places);
    if (places.taken < THREADS_PER_TENANT) places.taken++;
    else await new Promise<void>((enter) => places.waiting.push(enter));
    return {
      [Symbol.dispose]: () => {
        const next = places.waiting.shift();
        if (next) next();
        else if (--places.taken === 0) this.#places.delete(tenantId);
      },
    };
  }

  /**
   * Work that consists of several tasks passes the time at which it began, as `since`, with each. A tenant's oldest
   * work goes first, so that it ends and frees its memory. Otherwise all the tenant's work would advance slowly
   * together.
   */
  async run<Input, Output>(
    tenantId: number,
    task: ThreadTask<Input, Output>,
    input: Input,
    since = performance.now(),
  ): Promise<Output> {
    const tenant = this.#tenants.get(tenantId) ?? { running: 0, waiting: [] };
    this.#tenants.set(tenantId, tenant);
    await new Promise<void>((start) => {
      tenant.waiting.splice(tenant.waiting.findLastIndex((it) => it.since <= since) + 1, 0, { since, start });
      this.#startNext();
    });
    try {
      this.#pool ??= new Piscina({
        ...{ filename: import.meta.url, name: runInThread.name },
        ...{ minThreads: 0, maxThreads: THREADS, idleTimeout: IDLE_MS },
        // Where cores are few, the event loop and PostgreSQL go first.
        niceIncrement: 10,
      });
      const answer: Answer = await this.#pool.run({ moduleUrl: task.moduleUrl, name: task.run.name, input });
      if ("refusal" in answer) throw new Refusal(...answer.refusal);
      return answer.output as Output;
    } finally {
      this.#running--;
      if (--tenant.running + tenant.waiting.length === 0) this.#tenants.delete(tenantId);
      this.#startNext();
    }
  }

  async close(): Promise<void> {
    await this.#pool?.destroy();
  }

  #startNext(): void {
    if (this.#running >= THREADS) return;
    for (const [tenantId, tenant] of this.#tenants) {
      if (tenant.running >= THREADS_PER_TENANT || tenant.waiting.length === 0) continue;
      this.#running++;
      tenant.running++;
      this.#tenants.delete(tenantId);
      this.#tenants.set(tenantId, tenant);
      tenant.waiting.shift()?.start();
      return;
    }
  }
}

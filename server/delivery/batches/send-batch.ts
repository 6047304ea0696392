import { FAILING_MESSAGES, mayBlameContent } from "../webhooks/outage.ts";
import { type BatchHost, type Called, callBatch, type FailedCall } from "./call-batch.ts";
import type { Destination, Item } from "./item.ts";

/** One bad item fails at most two parts in a row. After this many, the endpoint must show again that it is up. */
const FAILURES_IN_DOUBT = 3;

/** For each endpoint, the test under way of whether it is up. It gives true if the endpoint accepts a single item. */
export type Trials = Map<number, Promise<boolean>>;

function fail({ items, result }: FailedCall, alone: boolean): void {
  const jitter = Math.random();
  for (const item of items) item.settle({ ...result, jitter, alone });
}

/**
 * Looks for the items that make a batch fail, by halving it, one call at a time. An outage would fail every half, so it
 * halves only once the endpoint has accepted an item by itself. Only an item's last call costs it a retry.
 */
class Split {
  readonly #host: BatchHost;
  readonly #to: Destination;
  readonly #trials: Trials;
  /** The parts that have failed, and have yet to be halved. */
  readonly #parts: FailedCall[];
  #wasUp = false;

  constructor(host: BatchHost, to: Destination, trials: Trials, failed: FailedCall) {
    this.#host = host;
    this.#to = to;
    this.#trials = trials;
    this.#parts = [failed];
  }

  async run(): Promise<void> {
    for (let inARow = FAILURES_IN_DOUBT; this.#parts.length > 0; ) {
      if (inARow >= FAILURES_IN_DOUBT) {
        if (!(await this.#isUp())) return this.#giveUp();
        [this.#wasUp, inARow] = [true, 0];
      }
      const part = this.#parts.shift();
      const items = part ? this.#takeFrom(part, 0, part.items.length) : [];
      const middle = Math.ceil(items.length / 2);
      for (const half of [items.slice(0, middle), items.slice(middle)])
        inARow = (await this.#call(half)) === "failed" ? inARow + 1 : 0;
    }
  }

  #takeFrom({ items, result }: FailedCall, from: number, count: number): Item[] {
    const taken = items.splice(from, count);
    for (const item of taken) item.splitCalls.push(result.attempt);
    return taken;
  }

  async #call(items: Item[]): Promise<Called["kind"]> {
    // `resumed` makes the call wait in memory for the endpoint's limits. If parked, its items would be mixed with
    // others.
    const called = await callBatch(this.#host, this.#to, items, { resumed: true, suspect: this.#wasUp });
    if (called.kind === "failed" && called.items.length > 1) this.#parts.push(called);
    else if (called.kind === "failed") fail(called, true);
    return called.kind;
  }

  /** Batches that fail together share one trial, so that an outage costs a few calls, and not a few for each. */
  async #isUp(): Promise<boolean> {
    const [{ activity }, { id }] = [this.#host, this.#to.endpoint];
    for (let other = this.#trials.get(id); other; other = this.#trials.get(id)) {
      activity.end();
      if (await other.catch(() => false).finally(() => activity.begin())) return true;
    }
    const trial = this.#trySingles().finally(() => this.#trials.delete(id));
    this.#trials.set(id, trial);
    return trial;
  }

  /**
   * Sends single items until one is accepted, and at most as many as would open the breaker if all failed. They are
   * picked from all over the batch, since bad items often come together.
   */
  async #trySingles(): Promise<boolean> {
    for (let tried = 0; tried < FAILING_MESSAGES; tried++) {
      const parts = this.#parts.filter(({ items }) => items.length > 0);
      const part = parts[tried % parts.length];
      if (!part || !this.#host.dispatcher.takesCalls(this.#to.endpoint)) return false;
      const at = Math.floor((part.items.length * tried) / FAILING_MESSAGES);
      const kind = await this.#call(this.#takeFrom(part, at, 1));
      if (kind !== "failed") return kind === "accepted";
    }
    return false;
  }

  /**
   * The remaining items wait for their retry. One on its last try is first sent alone, so that no item is dead-lettered
   * for a call that it shared.
   */
  async #giveUp(): Promise<void> {
    const last = this.#parts.flatMap((part) => {
      const { lastTry = [], others = [] } = Object.groupBy(part.items, (it) => (it.lastTry ? "lastTry" : "others"));
      fail({ ...part, items: others }, false);
      return this.#takeFrom({ ...part, items: lastTry }, 0, lastTry.length);
    });
    for (const item of last) await this.#call([item]);
  }
}

/** Settles each of the items, with as many calls as that takes. */
export async function sendBatch(host: BatchHost, to: Destination, items: Item[], trials: Trials): Promise<void> {
  const resumed = items.some((item) => item.resumed);
  const called = await callBatch(host, to, items, { resumed, suspect: items.length > 1 || items[0]?.alone });
  if (called.kind !== "failed") return;
  const mayBeItsOwn = mayBlameContent(called.result.attempt);
  if (called.items.length === 1) fail(called, mayBeItsOwn || items.some(({ alone }) => alone));
  // An item seldom causes a timeout or a 503, so such a batch is split only on an item's second failure or last try.
  else if (mayBeItsOwn || called.items.some(({ hasFailed, lastTry }) => hasFailed || lastTry))
    await new Split(host, to, trials, called).run();
  else fail(called, false);
}

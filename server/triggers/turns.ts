/** After this much work on passes, the event loop is let go, so that puts are read and commits are sent meanwhile. */
const SLICE_MS = 0.5;
/**
 * While several tenants are at work, a slice also begins only this many passes. Most of a pass's cost comes later,
 * and a put takes some five turns of the event loop to become a webhook, so each turn has to be short.
 */
const SHARED_SLICE_PASSES = 8;
const SHARED_FOR_MS = 5000;
/** A pass that has begun is interrupted only after this much, which takes a costly rule. */
const OVERRUN_MS = 5;

export interface TurnTaker {
  tenantId: number;
  queueId: number;
}

/** Returns true if its work goes on after it returns, so that nothing more should start in this slice. */
type Turn = () => boolean;

/** Moves the first entry of a map to its end, and gives it. */
function rotate<Value>(map: Map<number, Value>): [number, Value] {
  const first = map.entries().next().value as [number, Value];
  map.delete(first[0]);
  map.set(...first);
  return first;
}

/** Shares the event loop among passes: tenants take turns, and so do each tenant's queues. */
export class Turns {
  readonly #waiting = new Map<number, Map<number, Turn[]>>();
  #sliceBegan: number | undefined;
  #passesLeft = 0;
  #lastTenantId = 0;
  #sharedUntil = 0;

  get overrun(): boolean {
    return this.#used() > OVERRUN_MS;
  }

  /** Starts `work` now if the slice has time left and its queue has nothing waiting, and otherwise in its turn. */
  run<T>(taker: TurnTaker, work: () => Promise<T>): Promise<T> {
    const { tenantId, queueId } = taker;
    if (this.#lastTenantId !== tenantId && this.#lastTenantId !== 0)
      this.#sharedUntil = performance.now() + SHARED_FOR_MS;
    this.#lastTenantId = tenantId;
    if (!this.#waiting.get(tenantId)?.has(queueId) && this.#admits()) return work();
    return new Promise((resolve) => {
      this.#lineOf(taker).push(() => {
        resolve(work());
        return false;
      });
    });
  }

  /** For a pass that has overrun. It goes on before its queue's other passes begin. */
  pause(taker: TurnTaker): Promise<void> {
    return new Promise((resolve) => {
      this.#lineOf(taker).unshift(() => {
        resolve();
        return true;
      });
    });
  }

  #lineOf({ tenantId, queueId }: TurnTaker): Turn[] {
    const queues = this.#waiting.get(tenantId) ?? new Map<number, Turn[]>();
    const line = queues.get(queueId) ?? [];
    this.#waiting.set(tenantId, queues.set(queueId, line));
    return line;
  }

  #admits(): boolean {
    return this.#used() < SLICE_MS && this.#passesLeft-- > 0;
  }

  #used(): number {
    if (this.#sliceBegan !== undefined) return performance.now() - this.#sliceBegan;
    this.#sliceBegan = performance.now();
    this.#passesLeft = this.#sliceBegan < this.#sharedUntil ? SHARED_SLICE_PASSES : Number.POSITIVE_INFINITY;
    setImmediate(() => this.#nextSlice());
    return 0;
  }

  #nextSlice(): void {
    this.#sliceBegan = undefined;
    while (this.#waiting.size > 0 && this.#admits()) {
      const [tenantId, queues] = rotate(this.#waiting);
      const [queueId, line] = rotate(queues);
      const turn = line.shift() as Turn;
      if (line.length === 0) queues.delete(queueId);
      if (queues.size === 0) this.#waiting.delete(tenantId);
      if (turn()) return;
    }
  }
}

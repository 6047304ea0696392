/**
 * After this much work on passes, other work gets the event loop. A slice is short so that puts are read and answered
 * first, and passes run while the puts' commit is under way. A put takes about five turns of the loop to become a
 * webhook.
 */
const SLICE_MS = 0.1;
/**
 * A slice grows by the first value for each pass that waits, by at most the second in all. Otherwise a stream of puts
 * would overflow its lane, and each message would have to be read back from the database.
 */
const [MS_FOR_EACH_WAITING, MOST_MS_FOR_WAITING] = [0.001, 0.4];
/** Where other work makes a turn of the event loop longer than this, passes get a share, or they would fall behind. */
const LONG_TURN_MS = 3;
const SHARE_OF_LONG_TURN = 0.2;
const LONGEST_SLICE_MS = 20;
/** A pass that has begun is paused only once it has overrun the slice by this much, which only a costly rule does. */
const OVERRUN_MS = 5;

export interface TurnTaker {
  tenantId: number;
  queueId: number;
}

/** Returns true if its work goes on after it returns, so that nothing more should start in this slice. */
type Turn = () => boolean;

/** Gives the first entry of a map, and moves it to the end. */
function rotate<Value>(map: Map<number, Value>): [number, Value] {
  const first = map.entries().next().value as [number, Value];
  if (map.size > 1) {
    map.delete(first[0]);
    map.set(...first);
  }
  return first;
}

/** Shares the event loop among passes: tenants take turns, and so do each tenant's queues. */
export class Turns {
  readonly #waiting = new Map<number, Map<number, Turn[]>>();
  #count = 0;
  #sliceBegan: number | undefined;
  #sliceMs = SLICE_MS;

  get overrun(): boolean {
    return this.#used() > this.#sliceMs + OVERRUN_MS;
  }

  hasWaiting({ tenantId, queueId }: TurnTaker): boolean {
    return this.#waiting.get(tenantId)?.has(queueId) ?? false;
  }

  /** Starts `work` now if the slice has time left and its queue has nothing waiting, and otherwise in its turn. */
  run<T>(taker: TurnTaker, work: () => Promise<T>): Promise<T> {
    if (!this.hasWaiting(taker) && this.#used() < this.#sliceMs) return work();
    return new Promise((resolve, reject) => {
      this.#lineOf(taker).push(() => {
        work().then(resolve, reject);
        return false;
      });
    });
  }

  /** Pauses a pass that has overrun the slice. It resumes before any other pass of its queue begins. */
  pause(taker: TurnTaker): Promise<void> {
    return new Promise((resolve) => {
      this.#lineOf(taker).unshift(() => {
        resolve();
        return true;
      });
    });
  }

  /** Gives the queue's line of waiting turns. The caller must add exactly one turn, which is counted here. */
  #lineOf({ tenantId, queueId }: TurnTaker): Turn[] {
    const queues = this.#waiting.get(tenantId) ?? new Map<number, Turn[]>();
    const line = queues.get(queueId) ?? [];
    this.#waiting.set(tenantId, queues.set(queueId, line));
    this.#count++;
    return line;
  }

  #used(): number {
    if (this.#sliceBegan !== undefined) return performance.now() - this.#sliceBegan;
    this.#sliceBegan = performance.now();
    setImmediate(() => this.#nextSlice());
    return 0;
  }

  #nextSlice(): void {
    const otherWorkMs = this.#used() - this.#sliceMs;
    const forWaiting = Math.min(this.#count * MS_FOR_EACH_WAITING, MOST_MS_FOR_WAITING);
    const share = SHARE_OF_LONG_TURN * Math.max(0, otherWorkMs - LONG_TURN_MS);
    this.#sliceMs = Math.min(SLICE_MS + forWaiting + share, LONGEST_SLICE_MS);
    this.#sliceBegan = undefined;
    while (this.#waiting.size > 0 && this.#used() < this.#sliceMs) {
      const [tenantId, queues] = rotate(this.#waiting);
      const [queueId, line] = rotate(queues);
      const turn = line.shift() as Turn;
      this.#count--;
      if (line.length === 0) queues.delete(queueId);
      if (queues.size === 0) this.#waiting.delete(tenantId);
      if (turn()) return;
    }
  }
}

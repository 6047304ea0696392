import { GROUPS, type Stream } from "./streams.ts";

/** What the producers, the receiver and the readers saw of one stream. Signalbox has no part in keeping it. */
export class Account {
  readonly stream: Stream;
  /** Messages are numbered from 0, and put in that order. */
  acknowledged = 0;
  /** For each message, when the receiver last answered it with success. */
  readonly deliveredAt = new Map<number, number>();
  /** For each call that came after a success, when that success was. */
  readonly repeatedSuccesses: number[] = [];
  readonly read = new Set<number>();
  readonly disorder: string[] = [];
  readonly #latest = new Map<number, number>();

  constructor(stream: Stream) {
    this.stream = stream;
  }

  get outstanding(): number {
    const { webhook, read } = this.stream;
    const { acknowledged } = this;
    return (webhook ? acknowledged - this.deliveredAt.size : 0) + (read ? acknowledged - this.read.size : 0);
  }

  noteCall(number: number, succeeds: boolean): void {
    const earlier = this.deliveredAt.get(number);
    if (earlier !== undefined) this.repeatedSuccesses.push(earlier);
    const order = this.stream.webhook?.order;
    // A call that a frozen worker had under way may arrive late. As a repeat, it is judged among the duplicates.
    if (order && earlier === undefined) {
      const [line, step] = order === "group" ? [number % GROUPS, GROUPS] : [0, 1];
      const expected = (this.#latest.get(line) ?? line - step) + step;
      if (number !== expected) this.disorder.push(`${this.stream.name}: ${number} came when ${expected} was next`);
      if (succeeds) this.#latest.set(line, number);
    }
    if (succeeds) this.deliveredAt.set(number, performance.now());
  }
}

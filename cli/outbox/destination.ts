import { Backoff, type Log } from "./backoff.ts";
import { MOST_ROWS } from "./read-rows.ts";

/** What a relay remembers of a queue or topic while that has rows to send. */
export class Destination {
  readonly name: string;
  readonly backoff: Backoff;
  /** The id at which the next reading begins, or Infinity if there is nothing to read. */
  from = Infinity;
  /** Rows in a batch. It is halved by a refusal that may concern only some of them, and doubled by a success. */
  limit = MOST_ROWS;
  /** By `performance.now()`. */
  restsUntil = 0;

  constructor(name: string, log: Log) {
    this.name = name;
    this.backoff = new Backoff(log, name);
  }

  goBackTo(id: number): void {
    this.from = Math.min(this.from, id);
  }

  widen(): void {
    this.limit = Math.min(2 * this.limit, MOST_ROWS);
  }

  rest(milliseconds: number): void {
    this.restsUntil = performance.now() + milliseconds;
  }
}

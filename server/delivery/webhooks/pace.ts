import { type Endpoint, isCustomers } from "../../catalog/webhook-of.ts";
import type { Attempt } from "./outcome.ts";

const SECOND = 1000;
/** Calls at once, in one process, to an endpoint with no concurrency limit. */
const DEFAULT_CONCURRENCY = 128;
/** To a customer's webhook, so that one customer holds few of the tenant's calls in flight. */
const CUSTOMER_CONCURRENCY = 16;
/** A subscription's webhook begins with this many, since it may be one of thousands that hang. */
const FIRST_WINDOW = 2;
/** After an outage each answer allows this many more calls at once: from 1 to 128 in about 22 round trips. */
const RECOVERY_STEP = 0.25;

/** How fast an endpoint has been answering this process, and so how much it can be given. */
export class Pace {
  readonly #most: number;
  #window: number;
  #second = 0;
  #thisSecond = 0;
  #lastSecond = 0;
  #promptUntil = 0;

  constructor(endpoint: Endpoint) {
    this.#most = isCustomers(endpoint) ? CUSTOMER_CONCURRENCY : DEFAULT_CONCURRENCY;
    this.#window = endpoint.subscription ? FIRST_WINDOW : Number.POSITIVE_INFINITY;
  }

  concurrency(limit: number | null): number {
    return Math.min(limit ?? this.#most, Math.floor(this.#window));
  }

  /** Starts again from one call at a time. */
  restart(): void {
    this.#window = 1;
    this.#thisSecond = 0;
    this.#lastSecond = 0;
  }

  record({ at, ms }: Attempt, up: boolean): void {
    this.#roll(at + ms);
    this.#thisSecond++;
    if (up) this.#window += RECOVERY_STEP;
    this.#promptUntil = up && ms < SECOND ? at + ms + SECOND : 0;
  }

  /** Whether its last call was a moment ago, and was answered quickly. */
  prompt(now: number): boolean {
    return now < this.#promptUntil;
  }

  finishedPerSecond(now: number): number {
    this.#roll(now);
    return Math.max(this.#thisSecond, this.#lastSecond);
  }

  #roll(now: number): void {
    const second = Math.floor(now / SECOND);
    if (second === this.#second) return;
    this.#lastSecond = second === this.#second + 1 ? this.#thisSecond : 0;
    this.#thisSecond = 0;
    this.#second = second;
  }
}

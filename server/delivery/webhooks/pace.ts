import { type Endpoint, isCustomers } from "../../catalog/webhook-of.ts";
import type { Attempt } from "./outcome.ts";
import { USUAL_WIDTH, Widening } from "./widening.ts";

const SECOND = 1000;
/**
 * The default calls at once to a customer's webhook, so that one customer holds few of the tenant's calls in flight.
 */
const CUSTOMER_CONCURRENCY = 16;
/** A subscription's webhook begins with this many calls at once, since it may be one of thousands that hang. */
const FIRST_WINDOW = 2;
/** After an outage each answer allows this many more calls at once: from 1 to 128 in about 22 round trips. */
const RECOVERY_STEP = 0.25;

/** How fast an endpoint has been answering this process, and so how much it can be given. */
export class Pace {
  readonly #isCustomers: boolean;
  /** Made the first time that a call has to wait because `USUAL_WIDTH` calls are under way. */
  #widening: Widening | undefined;
  #window: number;
  #second = 0;
  #thisSecond = 0;
  #lastSecond = 0;
  #promptUntil = 0;

  constructor(endpoint: Endpoint) {
    this.#isCustomers = isCustomers(endpoint);
    this.#window = endpoint.subscription ? FIRST_WINDOW : Number.POSITIVE_INFINITY;
  }

  concurrency(limit: number | null): number {
    const most = this.#isCustomers ? CUSTOMER_CONCURRENCY : (this.#widening?.width ?? USUAL_WIDTH);
    return Math.min(limit ?? most, Math.floor(this.#window));
  }

  /** Whether one more call may start while `held` calls are under way. */
  allows(held: number, limit: number | null): boolean {
    if (held < this.concurrency(limit)) return true;
    if (limit === null && held >= USUAL_WIDTH) {
      this.#widening ??= new Widening();
      this.#widening.noteFull();
    }
    return false;
  }

  /** Starts again from one call at a time. */
  restart(now: number): void {
    this.#widening?.noteFailure(now);
    this.#window = 1;
    this.#thisSecond = 0;
    this.#lastSecond = 0;
  }

  record({ at, ms }: Attempt, up: boolean): void {
    if (up) this.#widening?.noteAnswer(at, ms);
    else this.#widening?.noteFailure(at + ms);
    this.#roll(at + ms);
    this.#thisSecond++;
    if (up) this.#window += RECOVERY_STEP;
    this.#promptUntil = up && ms < SECOND ? at + ms + SECOND : 0;
  }

  /** Whether the endpoint's last call ended within the past second, and was answered quickly. */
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

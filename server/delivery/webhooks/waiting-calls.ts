import type { Platform } from "../../platform/platform.ts";
import { Alarm } from "./alarm.ts";
import type { Outcome, WebhookCall } from "./outcome.ts";

export interface WaitingCall {
  call: WebhookCall;
  givesUpAt: number;
  settle(outcome: Outcome | Promise<Outcome>): void;
}

/** A call that has waited this long is parked in the database, so that a slow endpoint never fills a lane. */
const PATIENCE_MS = 1000;

/** The calls that wait in memory for one endpoint, first in, first out. A wait does not count as activity. */
export class WaitingCalls {
  readonly #platform: Platform;
  readonly #alarm: Alarm;
  readonly #gaveUp: () => void;
  #calls: WaitingCall[] = [];

  constructor(platform: Platform, gaveUp: () => void) {
    this.#platform = platform;
    this.#gaveUp = gaveUp;
    this.#alarm = new Alarm(platform.clock, () => this.#expire());
  }

  get length(): number {
    return this.#calls.length;
  }

  add(call: WebhookCall, now: number): Promise<Outcome> {
    const givesUpAt = call.resumed ? Number.POSITIVE_INFINITY : now + PATIENCE_MS;
    this.#alarm.set(givesUpAt);
    this.#platform.activity.end();
    return new Promise((settle) => this.#calls.push({ call, givesUpAt, settle }));
  }

  /** Takes the first call that is still wanted. The caller must settle it. */
  take(): WaitingCall | undefined {
    for (let next = this.#calls.shift(); next; next = this.#calls.shift()) {
      this.#platform.activity.begin();
      if (!next.call.abandoned()) return next;
      next.settle({ kind: "abandoned" });
    }
    return undefined;
  }

  sendBack(outcome: Outcome): void {
    this.#alarm.clear();
    this.#settle(this.#calls.splice(0), outcome);
  }

  #expire(): void {
    const now = this.#platform.clock.now();
    const { late = [], rest = [] } = Object.groupBy(this.#calls, (it) => (it.givesUpAt <= now ? "late" : "rest"));
    this.#calls = rest;
    this.#alarm.set(rest.find(({ call }) => !call.resumed)?.givesUpAt ?? Number.POSITIVE_INFINITY);
    this.#settle(late, { kind: "waiting", cause: "limit" });
    if (late.length > 0) this.#gaveUp();
  }

  #settle(calls: WaitingCall[], outcome: Outcome): void {
    for (const { call, settle } of calls) {
      this.#platform.activity.begin();
      settle(call.abandoned() ? { kind: "abandoned" } : outcome);
    }
  }
}

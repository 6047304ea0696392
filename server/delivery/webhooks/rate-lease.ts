import type { Definition } from "../../catalog/kinds.ts";
import { rowsOf } from "../../platform/database.ts";
import type { Platform } from "../../platform/platform.ts";
import { Alarm } from "./alarm.ts";
import { bookCalls } from "./book-calls.sql.ts";

/** One booking covers this much time, so a busy endpoint costs 20 statements a second at any rate. */
const BLOCK_MS = 50;
/** Unused permits lapse after this long. Otherwise they would be used together with later ones, in a burst. */
const PERMIT_LIFE_MS = 100;
const RETRY_MS = 1000;

/** This process's turns under an endpoint's rate limit. It holds one booking at a time, so processes alternate. */
export class RateLease {
  readonly #platform: Platform;
  readonly #changed: () => void;
  readonly #alarm: Alarm;
  #rate = 0;
  #permits = 0;
  #startsAt = 0;
  /** Undefined until the booking is first seen to have started. */
  #lapsesAt: number | undefined;
  #booking = false;

  constructor(platform: Platform, changed: () => void) {
    this.#platform = platform;
    this.#changed = changed;
    this.#alarm = new Alarm(platform.clock, changed);
  }

  /** Whether a call may start now. If not, it books for `demand` calls and reports when to ask again. */
  ready(endpoint: Definition<"endpoint">, rate: number, demand: number): boolean {
    if (this.#booking) return false;
    const now = this.#platform.clock.now();
    if (rate === this.#rate) {
      if (now < this.#startsAt) {
        this.#alarm.set(this.#startsAt);
        return false;
      }
      this.#lapsesAt ??= now + PERMIT_LIFE_MS;
      if (this.#permits > 0 && now <= this.#lapsesAt) return true;
    }
    const calls = Math.min(demand, Math.ceil((rate * BLOCK_MS) / 1000));
    void this.#platform.activity.track(this.#book(endpoint, rate, calls, now));
    return false;
  }

  take(): void {
    this.#permits--;
  }

  stop(): void {
    this.#alarm.clear();
  }

  async #book({ id, tenantId }: Definition<"endpoint">, rate: number, calls: number, now: number): Promise<void> {
    const { pool, log } = this.#platform;
    this.#booking = true;
    const values = [id, tenantId, rate, now, (calls * 1000) / rate];
    const [booked] = await rowsOf<{ startsAt: number }>(pool, bookCalls, values).catch((error: unknown) => {
      log.warn({ err: error }, "booking calls under a rate limit failed");
      return [];
    });
    this.#booking = false;
    this.#rate = rate;
    this.#permits = booked ? calls : 0;
    this.#startsAt = booked ? Math.round(booked.startsAt) : now + RETRY_MS;
    this.#lapsesAt = undefined;
    this.#changed();
  }
}

import type { Definition } from "../../catalog/kinds.ts";
import { coalesce } from "../../platform/coalesce.ts";
import { rowsOf } from "../../platform/database.ts";
import type { Platform } from "../../platform/platform.ts";
import { Alarm } from "./alarm.ts";
import type { Attempt, CallResult } from "./outcome.ts";
import { KEPT_ATTEMPTS, saveAttempts } from "./save-attempts.sql.ts";
import { targetOf } from "./target.ts";

/** A response or a built path can quote its message, so they are kept only in the message's timeline, where erasure reaches it. */
export interface LoggedAttempt extends Omit<Attempt, "response" | "responseHeaders"> {
  messageId: string;
  delivered: boolean;
}

interface Tally {
  createdVersion: number;
  delivered: number;
  failed: number;
  lastDeliveredAt: number | null;
  /** Rings, written at their counts. */
  attempts: LoggedAttempt[];
  failures: LoggedAttempt[];
}

const SAVE_INTERVAL_MS = 3000;

function newestFirst(ring: LoggedAttempt[], count: number): LoggedAttempt[] {
  const oldest = count % KEPT_ATTEMPTS;
  return [...ring.slice(oldest), ...ring.slice(0, oldest)].reverse();
}

/** Each endpoint's counters and latest attempts. They are an overview, and a crash loses the last few seconds. */
export class AttemptLog {
  readonly #platform: Platform;
  readonly #alarm: Alarm;
  readonly #tallies = new Map<number, Tally>();
  readonly save: () => Promise<void>;

  constructor(platform: Platform) {
    this.#platform = platform;
    this.save = coalesce(platform, "saving endpoints' attempts", () => this.#save());
    this.#alarm = new Alarm(platform.clock, this.save);
  }

  record(endpoint: Definition<"endpoint">, messageId: string, { kind, attempt }: CallResult): void {
    const { id, createdVersion } = endpoint;
    let tally = this.#tallies.get(id);
    if (tally?.createdVersion !== createdVersion) {
      tally = { createdVersion, delivered: 0, failed: 0, lastDeliveredAt: null, attempts: [], failures: [] };
      this.#tallies.set(id, tally);
      if (this.#platform.stopping.aborted) void this.save();
      else this.#alarm.set(this.#platform.clock.now() + SAVE_INTERVAL_MS);
    }
    const { at, ms, status, cause, detail } = attempt;
    const url = targetOf(this.#platform.vault, endpoint).shownUrl;
    const logged = { messageId, delivered: kind === "delivered", at, ms, status, cause, detail, url };
    tally.attempts[(tally.delivered + tally.failed) % KEPT_ATTEMPTS] = logged;
    if (logged.delivered) {
      tally.delivered++;
      tally.lastDeliveredAt = at;
    } else tally.failures[tally.failed++ % KEPT_ATTEMPTS] = logged;
  }

  async #save(): Promise<void> {
    this.#alarm.clear();
    const tallies = [...this.#tallies].map(([id, tally]) => ({
      ...tally,
      id,
      attempts: newestFirst(tally.attempts, tally.delivered + tally.failed),
      failures: newestFirst(tally.failures, tally.failed),
    }));
    this.#tallies.clear();
    if (tallies.length > 0) await rowsOf(this.#platform.pool, saveAttempts, [JSON.stringify(tallies)]);
  }
}

import type { Endpoint } from "../../catalog/webhook-of.ts";
import type { Engine } from "../../engine/engine.ts";
import { array } from "../../platform/binary-array.ts";
import { coalesce } from "../../platform/coalesce.ts";
import { rowsOf } from "../../platform/database.ts";
import { switchOffIfHopeless } from "../topics/switch-off.ts";
import { Alarm } from "./alarm.ts";
import type { Attempt, CallResult } from "./outcome.ts";
import { endFailing, KEPT_ATTEMPTS, saveAttempts } from "./save-attempts.sql.ts";
import { targetOf } from "./target.ts";

/**
 * An attempt without its response or built path. Those can quote the message, so they are kept only in the message's
 * timeline, where an erasure reaches them.
 */
export interface LoggedAttempt extends Omit<Attempt, "response" | "responseHeaders"> {
  messageId: string;
  delivered: boolean;
}

interface Tally {
  createdVersion: number;
  delivered: number;
  failed: number;
  lastDeliveredAt: number | null;
  /** For a subscription: the time of the first failure since its last success. */
  failingSince?: number;
  /** Ring buffers. The next entry goes at the count of entries so far, modulo `KEPT_ATTEMPTS`. */
  attempts: LoggedAttempt[];
  failures: LoggedAttempt[];
}

interface Failing {
  tenantId: number;
  id: number;
  failingSince: number | null;
}

const SAVE_INTERVAL_MS = 3000;

function newestFirst(ring: LoggedAttempt[], count: number): LoggedAttempt[] {
  const oldest = count % KEPT_ATTEMPTS;
  return [...ring.slice(oldest), ...ring.slice(0, oldest)].reverse();
}

/**
 * Each endpoint's counters and latest attempts. They are an overview, and a crash loses the last few seconds.
 * A subscription's attempts are found in the history, so here its successes only end a run of failures.
 */
export class AttemptLog {
  readonly #engine: Engine;
  readonly #alarm: Alarm;
  readonly #tallies = new Map<number, Tally>();
  readonly #succeeded = new Set<number>();
  readonly save: () => Promise<void>;

  constructor(engine: Engine) {
    this.#engine = engine;
    this.save = coalesce(engine, "saving endpoints' attempts", () => this.#save());
    this.#alarm = new Alarm(engine.clock, this.save);
  }

  record(endpoint: Endpoint, messageId: string, { kind, attempt }: CallResult): void {
    const { id, createdVersion, subscription } = endpoint;
    if (this.#engine.stopping.aborted) queueMicrotask(this.save);
    else if (this.#tallies.size + this.#succeeded.size === 0)
      this.#alarm.set(this.#engine.clock.now() + SAVE_INTERVAL_MS);
    let tally = this.#tallies.get(id);
    if (subscription && kind === "delivered") {
      this.#succeeded.add(id);
      if (tally) tally.failingSince = undefined;
      return;
    }
    if (tally?.createdVersion !== createdVersion) {
      tally = { createdVersion, delivered: 0, failed: 0, lastDeliveredAt: null, attempts: [], failures: [] };
      this.#tallies.set(id, tally);
    }
    if (subscription) tally.failingSince ??= attempt.at;
    const { at, ms, status, cause, detail, method } = attempt;
    const url = targetOf(this.#engine.vault, endpoint).shownUrl;
    const logged = { messageId, delivered: kind === "delivered", at, ms, status, cause, detail, url, method };
    if (!subscription) tally.attempts[(tally.delivered + tally.failed) % KEPT_ATTEMPTS] = logged;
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
    const succeeded = [...this.#succeeded];
    this.#tallies.clear();
    this.#succeeded.clear();
    const { pool, catalogs } = this.#engine;
    if (succeeded.length > 0) await rowsOf(pool, endFailing, [array.int4(succeeded)]);
    if (tallies.length === 0) return;
    const saved = await rowsOf<Failing>(pool, saveAttempts, [JSON.stringify(tallies)]);
    for (const { tenantId, id, failingSince } of saved) {
      const subscription = catalogs.cached(tenantId).byId("subscription", id);
      if (subscription && failingSince !== null) await switchOffIfHopeless(this.#engine, subscription, failingSince);
    }
  }
}

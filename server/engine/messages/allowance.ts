import { LRUCache } from "lru-cache";
import type { SettingsHost } from "../../catalog/change-settings.ts";
import { PutRate } from "../../identity/tenants/put-rate.ts";
import { storedBytes } from "../../identity/tenants/stored-bytes.ts";
import { Refusal } from "../../platform/errors.ts";

/** How far a process can be behind on what other processes have stored, and on what retention has freed. */
const MEASURE_EVERY_MS = 5000;
/** A process also measures once it has let in this share of the room that was left, since others fill the same room. */
const MEASURE_EVERY_SHARE = 1 / 16;

interface Spending {
  rate: PutRate;
  /** The stored bytes as last measured, plus those that this process has accepted since. */
  bytes: number;
  measuredBytes: number;
  measuredAt: number;
  measuring: boolean;
}

/** Holds each tenant to its put rate and its stored bytes, across all processes. No put waits for a query. */
export class Allowance {
  readonly #host: SettingsHost;
  readonly #tenants = new LRUCache<number, Spending>({ max: 10_000 });

  constructor(host: SettingsHost) {
    this.#host = host;
  }

  spend(tenantId: number, count: number, bytes: number): void {
    const { quotas } = this.#host.catalogs.cached(tenantId).tenant;
    const spending = this.#spendingOf(tenantId, quotas.putsPerSecond);
    const { measuredBytes, measuredAt, measuring } = spending;
    const room = Math.max(0, quotas.storedBytes - measuredBytes);
    const stale =
      this.#host.clock.now() - measuredAt >= MEASURE_EVERY_MS ||
      spending.bytes - measuredBytes > room * MEASURE_EVERY_SHARE;
    if (stale && !measuring) void this.#host.activity.track(this.#measure(tenantId, spending));
    if (spending.bytes + bytes > quotas.storedBytes) {
      const message = `The tenant's quota is ${quotas.storedBytes} stored bytes. Shorten a queue's retention, or ask the operator.`;
      throw new Refusal("quota_exceeded", message, { retryAfterSeconds: MEASURE_EVERY_MS / 1000 });
    }
    spending.rate.spend(count);
    spending.bytes += bytes;
  }

  #spendingOf(tenantId: number, putsPerSecond: number): Spending {
    const known = this.#tenants.get(tenantId);
    if (known?.rate.perSecond === putsPerSecond) return known;
    const rate = new PutRate(this.#host, tenantId, putsPerSecond);
    const spending = Object.assign(known ?? { bytes: 0, measuredBytes: 0, measuredAt: 0, measuring: false }, { rate });
    this.#tenants.set(tenantId, spending);
    return spending;
  }

  async #measure(tenantId: number, spending: Spending): Promise<void> {
    const { pool, catalogs, clock, log } = this.#host;
    const before = spending.bytes;
    spending.measuring = true;
    // Set beforehand, so that if the measurement fails, the next put does not begin another at once.
    spending.measuredBytes = before;
    try {
      spending.measuredBytes = await storedBytes(pool, tenantId);
      spending.bytes += spending.measuredBytes - before;
      // A tenant whose every put is refused makes no commit, and so might never learn of a raised quota.
      await catalogs.fresh(tenantId);
    } catch (error) {
      log.debug({ err: error }, "measuring stored bytes failed");
    }
    spending.measuring = false;
    spending.measuredAt = clock.now();
  }
}

import type { SettingsHost } from "../../catalog/change-settings.ts";
import { storedBytes } from "../../identity/tenants/stored-bytes.ts";
import { Refusal } from "../../platform/errors.ts";

/** How far a process can be behind on what other processes have stored, and on what retention has freed. */
const MEASURE_EVERY_MS = 5000;

interface Spending {
  /** When the puts so far will have been paid for. */
  paidAt: number;
  /** As last measured, with what this process has let in since. */
  bytes: number;
  measureAt: number;
}

/** Holds each tenant to its put rate, with a second's worth of burst, and to its stored bytes. No put waits for a query. */
export class Allowance {
  readonly #host: SettingsHost;
  readonly #tenants = new Map<number, Spending>();

  constructor(host: SettingsHost) {
    this.#host = host;
  }

  spend(tenantId: number, count: number, bytes: number): void {
    const { quotas } = this.#host.catalogs.cached(tenantId).tenant;
    const now = this.#host.clock.now();
    let spending = this.#tenants.get(tenantId);
    if (!spending) {
      spending = { paidAt: 0, bytes: 0, measureAt: 0 };
      this.#tenants.set(tenantId, spending);
    }
    if (now >= spending.measureAt) void this.#host.activity.track(this.#measure(tenantId, spending));
    if (spending.bytes + bytes > quotas.storedBytes) {
      const message = `The tenant's quota is ${quotas.storedBytes} stored bytes. Shorten a queue's retention, or ask the operator.`;
      throw new Refusal("quota_exceeded", message, { retryAfterSeconds: MEASURE_EVERY_MS / 1000 });
    }
    const paidAt = Math.max(now, spending.paidAt);
    if (paidAt - now >= 1000) {
      throw new Refusal("rate_limited", `The tenant's quota is ${quotas.putsPerSecond} puts a second.`, {
        retryAfterSeconds: Math.max(1, Math.ceil((paidAt - now) / 1000) - 1),
      });
    }
    spending.paidAt = paidAt + (count * 1000) / quotas.putsPerSecond;
    spending.bytes += bytes;
  }

  async #measure(tenantId: number, spending: Spending): Promise<void> {
    const { pool, catalogs, clock, log } = this.#host;
    const before = spending.bytes;
    spending.measureAt = Number.POSITIVE_INFINITY;
    try {
      const measured = await storedBytes(pool, tenantId);
      spending.bytes += measured - before;
      // A tenant whose every put is refused makes no commit, and so might never learn of a raised quota.
      await catalogs.fresh(tenantId);
    } catch (error) {
      log.debug({ err: error }, "measuring stored bytes failed");
    }
    spending.measureAt = clock.now() + MEASURE_EVERY_MS;
  }
}

import type { SettingsHost } from "../catalog/change-settings.ts";
import { Refusal } from "../platform/errors.ts";

/** Holds each tenant to its put rate, with a second's worth of burst. */
export class Allowance {
  readonly #host: SettingsHost;
  /** When each tenant's puts so far will have been paid for. */
  readonly #paidAt = new Map<number, number>();

  constructor(host: SettingsHost) {
    this.#host = host;
  }

  spend(tenantId: number, count: number, _bytes: number): void {
    const { putsPerSecond } = this.#host.catalogs.cached(tenantId).tenant.quotas;
    const now = this.#host.clock.now();
    const paidAt = Math.max(now, this.#paidAt.get(tenantId) ?? 0);
    if (paidAt - now >= 1000) {
      throw new Refusal("rate_limited", `The tenant's quota is ${putsPerSecond} puts a second.`, {
        retryAfterSeconds: Math.max(1, Math.ceil((paidAt - now) / 1000) - 1),
      });
    }
    this.#paidAt.set(tenantId, paidAt + (count * 1000) / putsPerSecond);
  }
}

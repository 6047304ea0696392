import { coalesce } from "../../platform/coalesce.ts";
import { rowsOf, type Statement } from "../../platform/database.ts";
import { Debt } from "../../platform/debt.ts";
import { Refusal } from "../../platform/errors.ts";
import type { Platform } from "../../platform/platform.ts";

/** A tenant may be this far ahead of its rate. */
const BURST_MS = 1000;
/**
 * A process tells the others once it has let in this much of a second's quota. So all processes together make some
 * 20 statements a second for a tenant at its quota, and hardly any for one that is far below it.
 */
const REPORT_MS = 50;

/** Adds $4 ms to what the tenant owes, from $3 at the earliest. A new quota, $2, forgives what was owed before. */
const reportPuts: Statement = {
  name: "report-puts",
  text: `
    insert into quota_use as u (tenant_id, puts_per_second, puts_paid_at) values ($1, $2, $3::float8 + $4::float8)
    on conflict (tenant_id) do update set
      puts_per_second = $2, puts_paid_at = greatest($3, case when u.puts_per_second = $2 then u.puts_paid_at end) + $4
    returning puts_paid_at as "paidAt"`,
};

/**
 * Holds one tenant to its put rate across all processes. Each put costs its share of a second, and is refused while
 * the tenant owes a whole second. A process decides alone and reports afterwards, so no put waits for a query. What
 * several processes let in before they hear of each other is owed like the rest, so the rate over time is the quota.
 */
export class PutRate {
  readonly perSecond: number;
  readonly #platform: Platform;
  readonly #tenantId: number;
  readonly #report: () => Promise<void>;
  /** For the puts that this process knows of. */
  readonly #debt = new Debt();
  #unreportedMs = 0;

  constructor(platform: Platform, tenantId: number, perSecond: number) {
    this.perSecond = perSecond;
    this.#platform = platform;
    this.#tenantId = tenantId;
    this.#report = coalesce(platform, "reporting puts under a quota", () => this.#send());
  }

  spend(count: number): void {
    const now = this.#platform.clock.now();
    const owedMs = this.#debt.owedMs(now);
    if (owedMs >= BURST_MS) {
      throw new Refusal("rate_limited", `The tenant's quota is ${this.perSecond} puts a second.`, {
        retryAfterSeconds: Math.max(1, Math.ceil((owedMs - BURST_MS) / 1000)),
      });
    }
    const costMs = (count * 1000) / this.perSecond;
    this.#debt.add(costMs, now);
    this.#unreportedMs += costMs;
    if (this.#unreportedMs >= REPORT_MS) void this.#report();
  }

  async #send(): Promise<void> {
    const { pool, clock } = this.#platform;
    const costMs = this.#unreportedMs;
    if (costMs < REPORT_MS) return;
    // A report that fails is not made again: the puts that it was for have probably failed as well.
    this.#unreportedMs = 0;
    const values = [this.#tenantId, this.perSecond, clock.now(), costMs];
    const [all] = await rowsOf<{ paidAt: number }>(pool, reportPuts, values);
    this.#debt.paidAt = Math.max(this.#debt.paidAt, (all?.paidAt ?? 0) + this.#unreportedMs);
  }
}

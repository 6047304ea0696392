import type { Platform } from "../../platform/platform.ts";
import { ConcurrencyLease, type SlotUser } from "./concurrency-lease.ts";
import { HangingShare } from "./hanging-share.ts";
import { SharedSlots, type SlotSeeker } from "./shared-slots.ts";

/**
 * A process uses this share of the tenant's quota of calls without a lease, so that most tenants never cost a query.
 */
const UNASKED_SHARE = 1 / 16;

/** A tenant's calls under way in this process. The processes that need many share the tenant's quota evenly. */
export class TenantSlots extends SharedSlots implements SlotUser {
  readonly hanging = new HangingShare();
  readonly #lease: ConcurrencyLease;
  #quota = 0;

  constructor(platform: Platform, tenantId: number) {
    super();
    this.#lease = new ConcurrencyLease(platform, this, {
      limit: () => this.#quota,
      lock: (transaction) => transaction.$queryRaw`
        insert into quota_use (tenant_id) values (${tenantId})
        on conflict (tenant_id) do update set tenant_id = excluded.tenant_id returning slot_leases as leases`,
      save: (transaction, slotLeases) => transaction.quotaUse.updateMany({ where: { tenantId }, data: { slotLeases } }),
    });
  }

  get inFlight(): number {
    return this.used;
  }

  get demand(): number {
    return this.used < this.#quota * UNASKED_SHARE ? 0 : this.#quota;
  }

  override admits(seeker: SlotSeeker, quota: number, held: number, prompt: boolean): boolean {
    this.#quota = quota;
    // When this process's share shrinks, calls that hang can fill it. An endpoint that answers promptly still gets a
    // call.
    if (this.demand === 0 || (prompt && held === 0)) return super.admits(seeker, quota, held, prompt);
    return super.admits(seeker, this.#lease.ready(quota, quota) ? this.#lease.slots : this.used, held, prompt);
  }

  /** After this process has been given slots, starts as many of the waiting calls as now fit. */
  pump(): void {
    for (let before = -1; this.used > before; this.offer()) before = this.used;
  }

  /** No notice is sent: the other processes see the change when they next renew their leases, within a second. */
  announce(): void {}

  stop(): Promise<void> {
    return this.#lease.stop();
  }
}

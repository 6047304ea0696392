import type { Catalog } from "../../catalog/catalog.ts";
import type { Endpoint } from "../../catalog/webhook-of.ts";
import type { Platform } from "../../platform/platform.ts";
import { ConcurrencyLease, type SlotBook, type SlotUser } from "./concurrency-lease.ts";
import type { Attempt } from "./outcome.ts";
import { Pace } from "./pace.ts";
import { RateLease } from "./rate-lease.ts";
import type { SharedSlots, SlotSeeker } from "./shared-slots.ts";
import type { TenantSlots } from "./tenant-slots.ts";

/** Each call holds a socket, and perhaps a body of 4 MiB. */
const CALLS_PER_PROCESS = 4000;
/** As many calls as a queue's lane holds claims. */
const MOST_OUTSTANDING = 1000;
/** A call that gets no answer for this long counts as hanging. A call that fails at once holds up no others. */
const HANGING_MS = 1000;

export interface Pools {
  tenant: TenantSlots;
  process: SharedSlots;
}

type LimitedGate = SlotUser & SlotSeeker & { readonly endpoint: Endpoint };

function bookOf(gate: LimitedGate): SlotBook {
  const { id: endpointId, tenantId } = gate.endpoint;
  return {
    limit: () => gate.endpoint.settings.concurrencyLimit ?? 0,
    lock: (transaction) => transaction.$queryRaw`
      insert into endpoint_state (endpoint_id, tenant_id) values (${endpointId}, ${tenantId})
      on conflict (endpoint_id) do update set tenant_id = excluded.tenant_id returning slot_leases as leases`,
    save: (transaction, slotLeases) =>
      transaction.endpointState.updateMany({ where: { endpointId }, data: { slotLeases } }),
  };
}

/** All that can keep a call to a working endpoint from starting now. */
export class Limits {
  readonly pace: Pace;
  inFlight = 0;
  /** For a subscription's webhook: whether its last call hung. */
  #hangs = false;
  readonly #platform: Platform;
  readonly #catalog: Catalog;
  readonly #pools: Pools;
  readonly #gate: LimitedGate;
  #concurrency: ConcurrencyLease | undefined;
  #rate: RateLease | undefined;

  constructor(platform: Platform, catalog: Catalog, pools: Pools, gate: LimitedGate) {
    this.#platform = platform;
    this.#catalog = catalog;
    this.#pools = pools;
    this.#gate = gate;
    this.pace = new Pace(gate.endpoint);
  }

  /** Whether this holds no state that a new instance would lack, so that it can be dropped. */
  get blank(): boolean {
    return this.inFlight === 0 && !this.#hangs && !this.#concurrency && !this.#rate;
  }

  /** Whether this webhook hangs, and the webhooks that hang already use all of their share of the tenant's calls. */
  crowdedOut(now: number): boolean {
    return this.#hangs && !this.#pools.tenant.hanging.hasRoom(this.#catalog.tenant.quotas.callsInFlight, now);
  }

  get hangs(): boolean {
    return this.#hangs;
  }

  set hangs(hangs: boolean) {
    this.#pools.tenant.hanging.used += (Number(hangs) - Number(this.#hangs)) * this.inFlight;
    this.#hangs = hangs;
  }

  /** Notes that a parked call is being released for this webhook. */
  expect(now: number): void {
    if (this.#hangs) this.#pools.tenant.hanging.expect(now);
  }

  /** Whether one of `waiting` calls may start. If not, the gate is called back when it is worth asking again. */
  allow(waiting: number, now: number): boolean {
    const gate = this.#gate;
    const { endpoint } = gate;
    const { concurrencyLimit, rateLimit } = endpoint.settings;
    const held = this.inFlight;
    if (concurrencyLimit !== null) {
      this.#concurrency ??= new ConcurrencyLease(this.#platform, gate, bookOf(gate));
      if (!this.#concurrency.ready(concurrencyLimit, held + waiting)) return false;
    }
    if (!this.pace.allows(held, concurrencyLimit)) return false;
    const { tenant, process } = this.#pools;
    const prompt = this.pace.prompt(now);
    if (!tenant.admits(gate, this.#catalog.tenant.quotas.callsInFlight, held, prompt)) return false;
    if (!process.admits(gate, CALLS_PER_PROCESS, tenant.used, prompt || held === 0)) return false;
    if (rateLimit === null) return true;
    this.#rate ??= new RateLease(this.#platform, () => gate.pump());
    return this.#rate.ready(endpoint, rateLimit, waiting);
  }

  take(): void {
    this.inFlight++;
    this.#pools.tenant.used++;
    this.#pools.process.used++;
    if (this.#hangs) this.#pools.tenant.hanging.used++;
    this.#rate?.take();
  }

  release(attempt?: Attempt): void {
    const { tenant, process } = this.#pools;
    this.inFlight--;
    if (this.#hangs) tenant.hanging.used--;
    if (attempt && this.#gate.endpoint.subscription) this.hangs = !attempt.status && attempt.ms >= HANGING_MS;
    tenant.used--;
    process.used--;
    process.offer();
    tenant.offer();
    this.#concurrency?.release();
  }

  /** How many calls, under way and waiting, keep the endpoint busy for the next second. */
  capacity(now: number): number {
    if (this.#hangs) return 1;
    const { concurrencyLimit, rateLimit } = this.#gate.endpoint.settings;
    const spare = Math.floor(this.#catalog.tenant.quotas.callsInFlight * 0.75) - this.#pools.tenant.used;
    const atOnce = Math.min(this.pace.concurrency(concurrencyLimit), this.inFlight + Math.max(1, spare));
    const byRate = rateLimit === null ? MOST_OUTSTANDING : this.inFlight + Math.ceil(rateLimit);
    return Math.min(atOnce + this.pace.finishedPerSecond(now), byRate, MOST_OUTSTANDING);
  }

  /** Another process wants slots, or has given some back. */
  reconsider(): void {
    if (this.#concurrency?.active) void this.#concurrency.sync();
  }

  async stop(): Promise<void> {
    this.#rate?.stop();
    await this.#concurrency?.stop();
  }
}

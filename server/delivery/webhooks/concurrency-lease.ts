import { coalesce } from "../../platform/coalesce.ts";
import type { Prisma } from "../../platform/generated/client.ts";
import type { Platform } from "../../platform/platform.ts";
import { Alarm } from "./alarm.ts";
import { divideSlots, type SlotLease } from "./divide-slots.ts";

export interface SlotUser {
  readonly inFlight: number;
  /** Calls under way and calls waiting. */
  readonly demand: number;
  pump(): void;
  announce(): void;
}

/** A limit, and the row in which processes note their parts of it. */
export interface SlotBook {
  limit(): number;
  lock(transaction: Prisma.TransactionClient): Promise<{ leases: SlotLease[] }[]>;
  save(transaction: Prisma.TransactionClient, slotLeases: SlotLease[]): Promise<unknown>;
}

const RENEW_MS = 1000;
/** How long a dead process keeps its slots. */
const LEASE_MS = 10_000;

/** This process's part of an endpoint's or a tenant's limit on calls at once. */
export class ConcurrencyLease {
  readonly #platform: Platform;
  readonly #user: SlotUser;
  readonly #book: SlotBook;
  readonly #alarm: Alarm;
  readonly sync: () => Promise<void>;
  #recorded: SlotLease;
  #limit = 0;
  #slots = 0;
  #contended = false;
  #turnOver = false;
  #syncing = false;

  constructor(platform: Platform, user: SlotUser, book: SlotBook) {
    this.#book = book;
    this.#platform = platform;
    this.#user = user;
    this.#recorded = { processId: platform.processId, wanted: 0, held: 0, since: 0, until: 0 };
    this.sync = coalesce(platform, "leasing slots under a concurrency limit", () => this.#sync());
    this.#alarm = new Alarm(platform.clock, () => {
      this.#turnOver = this.#slots > 0;
      void this.sync();
    });
  }

  get slots(): number {
    return this.#slots;
  }

  get active(): boolean {
    return this.#recorded.wanted > 0 || this.#recorded.held > 0;
  }

  /** Whether one more call may start now. If not, it asks for slots for `demand` calls. */
  ready(limit: number, demand: number): boolean {
    const valid = limit === this.#limit && this.#platform.clock.now() < this.#recorded.until;
    if (valid && this.#user.inFlight < this.#slots) return true;
    if (!valid || Math.min(demand, limit) > this.#recorded.wanted) this.#syncSoon();
    return false;
  }

  /** Call it when a call ends. Gives back spare slots at once if another process waits for them, or at shutdown. */
  release(): void {
    const { inFlight, demand } = this.#user;
    const spare = demand === 0 ? this.active : Math.max(inFlight, this.#slots) < this.#recorded.held;
    if (spare && (this.#contended || this.#platform.stopping.aborted)) this.#syncSoon();
  }

  async stop(): Promise<void> {
    if (this.active) await this.sync();
    this.#alarm.clear();
  }

  /** After a failure `#syncing` stays set, so that the next try waits for the alarm. */
  #syncSoon(): void {
    if (this.#syncing) return;
    this.#syncing = true;
    void this.sync();
  }

  async #sync(): Promise<void> {
    const { prisma, clock, stopping } = this.#platform;
    const limit = this.#book.limit();
    const before = this.#recorded;
    if (!stopping.aborted) this.#alarm.set(clock.now() + RENEW_MS);
    const { own, others, slots } = await prisma.$transaction(async (transaction) => {
      const [row] = await this.#book.lock(transaction);
      const decided = this.#decide(limit, row?.leases ?? []);
      const slotLeases = [decided.own, ...decided.others].filter(({ wanted, held }) => wanted > 0 || held > 0);
      await this.#book.save(transaction, slotLeases);
      return decided;
    });
    this.#recorded = own;
    this.#slots = slots;
    this.#limit = limit;
    this.#syncing = false;
    this.#contended = others.some(({ wanted, held }) => wanted > held);
    if (!this.active) this.#alarm.clear();
    const gaveWay = this.#contended && (own.held < before.held || own.wanted < before.wanted);
    if (gaveWay || (others.length > 0 && own.wanted > Math.max(slots, before.wanted))) this.#user.announce();
    this.#user.pump();
    this.release();
  }

  #decide(limit: number, leases: SlotLease[]): { own: SlotLease; others: SlotLease[]; slots: number } {
    const { clock, processId } = this.#platform;
    const now = clock.now();
    const others = leases.filter((lease) => lease.processId !== processId && lease.until > now);
    const since = this.#turnOver || !this.active ? now : this.#recorded.since;
    this.#turnOver = false;
    const own = { processId, wanted: Math.min(this.#user.demand, limit), held: 0, since, until: now + LEASE_MS };
    const slots = divideSlots(limit, own, others);
    own.held = limit > 0 ? Math.max(slots, this.#user.inFlight) : 0;
    // Slots are given up before the commit, and taken up only after it.
    this.#slots = Math.min(this.#slots, slots);
    return { own, others, slots };
  }
}

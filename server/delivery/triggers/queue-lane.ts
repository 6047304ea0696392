import { setTimeout as pause } from "node:timers/promises";
import { watchOf } from "../../catalog/watch.ts";
import type { Claimant } from "../../engine/commit/hooks.ts";
import type { Lane } from "../../engine/lanes/lane.ts";
import { type Delivery, LANE } from "../../engine/messages/delivery.ts";
import type { Message } from "../../engine/messages/message.ts";
import { hasLaneWork, type QueueState } from "../../engine/messages/queue-state.ts";
import type { Cancel } from "../../platform/clock.ts";
import { Refusal } from "../../platform/errors.ts";
import type { Holding, Holdings } from "./holdings.ts";
import { claimDeliveries, type Settlement, settleDelivery } from "./lane-operations.ts";
import { type PassHost, runPass } from "./run-pass.ts";

/** A lane outlives its last message by this long, so that a steady trickle never waits for a job to be fetched. */
const LINGER_MS = 10_000;
/** A claim is a commit, so a busy lane waits until it has this much room. A larger one would hold up the event loop. */
const WORTHWHILE_CLAIM = 250;
const SERIALIZED_READ_AHEAD = 64;
const RETRY_PAUSE_MS = 250;
/** How often a settle is retried while the lane is winding down and the database is away. */
const LAST_TRIES = 20;

interface Claim {
  delivery: Delivery;
  message: Message | Promise<Message | undefined>;
  disturbed: number;
}

/** Applies one queue's triggers to its messages: side by side, or one at a time if the queue is serialized. */
export class QueueLane implements Claimant {
  readonly epoch: number;
  readonly #host: PassHost;
  readonly #lane: Lane;
  readonly #holdings: Holdings;
  readonly #own: Holding = { count: 0, bytes: 0 };
  /** The claims that have not begun. */
  #waiting: Claim[] = [];
  #running = 0;
  /** The sequence numbers of the claims that wait or run. */
  readonly #held = new Set<number>();
  readonly #ended = Promise.withResolvers<void>();
  #state: QueueState | undefined;
  #claiming = false;
  /** Another process may have changed the queue since `#state`. */
  #woken = true;
  #doubtful = false;
  /** The claim that ends a doubt is on its way. */
  #rewinding = false;
  #stopping = false;
  #idleSince = 0;
  #cancelLinger: Cancel | undefined;

  constructor(host: PassHost, lane: Lane, holdings: Holdings) {
    this.epoch = lane.epoch;
    this.#host = host;
    this.#lane = lane;
    this.#holdings = holdings;
  }

  async run(): Promise<void> {
    const lane = this.#lane;
    const { claimants } = this.#host.committer;
    claimants.set(lane.id, this);
    lane.onWake = (unseen) => {
      this.#woken ||= unseen;
      this.#advance();
    };
    lane.windDown.addEventListener("abort", () => this.#stop());
    this.#stopping = lane.windDown.aborted;
    this.#advance();
    await this.#ended.promise;
    this.#cancelLinger?.();
    claimants.delete(lane.id);
  }

  room(): Holding {
    const room = this.#holdings.roomFor(this.#own);
    if (this.#stopping) room.count = Number.NEGATIVE_INFINITY;
    else if (this.#serialized()) room.count = Math.min(room.count, SERIALIZED_READ_AHEAD - this.#own.count);
    return room;
  }

  firstWaiting(): Delivery | undefined {
    let first: Delivery | undefined;
    for (const { delivery } of this.#waiting)
      if (!first || (delivery.place as number) < (first.place as number)) first = delivery;
    return first;
  }

  mayLackClaims(): boolean {
    return this.#stopping || this.#doubtful || this.#rewinding;
  }

  accept(deliveries: Delivery[], messages: ReadonlyMap<string, Message>, state: QueueState): void {
    if (state.revision >= (this.#state?.revision ?? 0)) this.#state = state;
    if (state.epoch > this.epoch) this.#stop();
    for (const delivery of this.#stopping ? [] : deliveries) {
      if (this.#held.has(delivery.seq)) continue;
      const message = messages.get(delivery.messageId) ?? this.#holdings.loader.load(delivery);
      // A claim that is dropped never awaits its message.
      if (message instanceof Promise) message.catch(() => undefined);
      this.#waiting.push({ delivery, message, disturbed: state.disturbed });
      this.#count(delivery, 1);
    }
    this.#advance();
  }

  doubt(): void {
    this.#doubtful = true;
  }

  #count({ seq, size }: Delivery, sign: 1 | -1): void {
    if (sign > 0) this.#held.add(seq);
    else this.#held.delete(seq);
    const { total } = this.#holdings;
    this.#own.count += sign;
    total.count += sign;
    this.#own.bytes += sign * size;
    total.bytes += sign * size;
  }

  #serialized(): boolean {
    const catalog = this.#host.catalogs.cached(this.#lane.tenantId);
    const queue = catalog.byId("queue", this.#lane.id);
    return queue !== undefined && watchOf(catalog, queue).serialized;
  }

  #stop(): void {
    this.#stopping = true;
    for (const { delivery } of this.#waiting) this.#count(delivery, -1);
    this.#waiting = [];
    this.#advance();
  }

  #advance(): void {
    if (this.#stopping) {
      if (this.#running === 0 && !this.#claiming) this.#ended.resolve();
      return;
    }
    const serialized = this.#serialized();
    if (serialized) this.#beginHead();
    else for (const claim of this.#waiting.splice(0)) void this.#process(claim);
    if (!this.#claiming && this.#needsClaim(serialized)) void this.#claim();
    if (this.#running === 0 && !this.#claiming) this.#linger();
  }

  #beginHead(): void {
    const at = this.#running === 0 ? this.#waiting.findIndex(({ delivery }) => delivery.seq === this.#state?.head) : -1;
    if (at >= 0) void this.#process(this.#waiting.splice(at, 1)[0] as Claim);
  }

  #needsClaim(serialized: boolean): boolean {
    const state = this.#state;
    const { count, bytes } = this.room();
    const stalled = this.#running === 0 && (bytes > 0 || this.#waiting.length > 0);
    if (!state || (stalled && (this.#woken || hasLaneWork(state)))) return true;
    const unclaimed = this.#woken || this.#doubtful || (hasLaneWork(state) && state.floors[LANE].length > 0);
    const worthwhile = serialized ? SERIALIZED_READ_AHEAD / 2 : Math.min(WORTHWHILE_CLAIM, this.#own.count);
    return unclaimed && bytes > 0 && count >= Math.max(1, worthwhile);
  }

  async #claim(): Promise<void> {
    const { tenantId, id } = this.#lane;
    const state = this.#state;
    const { count, bytes } = this.room();
    // Nothing runs and nothing is unclaimed, yet there is work: whatever the cause, it is found by looking again.
    const astray =
      state !== undefined && this.#own.count === 0 && state.ready[LANE] > 0 && state.floors[LANE].length === 0;
    const request = {
      count: Math.min(Math.max(count, 8), WORTHWHILE_CLAIM),
      bytes,
      rewind: this.#doubtful || astray,
      holds: (seq: number) => this.#held.has(seq),
    };
    this.#claiming = true;
    this.#rewinding = this.#doubtful;
    this.#woken = this.#doubtful = false;
    try {
      await this.#host.committer.commit({
        tenantId,
        queueId: id,
        weight: Math.min(request.count, state?.ready[LANE] ?? 0) / 4 + 1,
        apply: (ledger) => claimDeliveries(ledger, this.#lane, request),
      });
    } catch (error) {
      this.#doubtful = true;
      await this.#recoverFrom(error);
    }
    this.#claiming = this.#rewinding = false;
    this.#advance();
  }

  /** An outage is waited out. Anything else ends the lane, and the sweep starts it afresh. */
  async #recoverFrom(error: unknown): Promise<boolean> {
    const outage = error instanceof Refusal && error.code === "unavailable";
    if (!(error instanceof Refusal))
      this.#host.log.error({ err: error, lane: this.#lane.id }, "a lane's commit failed");
    await pause(RETRY_PAUSE_MS);
    if (!outage) this.#stop();
    return outage;
  }

  async #process({ delivery, message: loading, disturbed }: Claim): Promise<void> {
    const host = this.#host;
    const { committer, activity } = host;
    const lane = this.#lane;
    this.#running++;
    this.#idleSince = 0;
    activity.begin();
    let released = false;
    const release = (): void => {
      released = true;
      this.#running--;
      this.#count(delivery, -1);
    };
    const abandoned = (): boolean => {
      if (!lane.isHeld()) this.#stop();
      return this.#stopping || this.#state?.disturbed !== disturbed;
    };
    try {
      const message = loading instanceof Promise ? await loading : loading;
      const due = delivery.data.notBefore === undefined;
      const pass =
        message && due ? await host.turns.run(delivery, () => runPass(host, delivery, message, abandoned)) : undefined;
      const settlement: Settlement = { delivery, pass, disturbed, repeat: false };
      // On winding down, what has not begun is left as it is: the next holder claims from the start.
      for (
        let tries = this.#stopping && pass?.abandoned && pass.steps.length === 0 ? 0 : LAST_TRIES;
        tries > 0 && !released;
      ) {
        try {
          await committer.commit({
            tenantId: lane.tenantId,
            queueId: lane.id,
            bytes: pass?.sends.length ? delivery.size : 0,
            apply(ledger) {
              settleDelivery(ledger, lane, settlement);
              ledger.afterCommit(release);
            },
          });
        } catch (error) {
          settlement.repeat = true;
          if (!(await this.#recoverFrom(error))) break;
          if (this.#host.stopping.aborted) tries--;
        }
      }
    } catch (error) {
      this.#host.log.warn({ err: error, lane: lane.id }, "a pass failed, and will be made again");
      this.#doubtful = true;
      await pause(RETRY_PAUSE_MS);
    }
    if (!released) {
      release();
      this.#advance();
    }
    activity.end();
  }

  #linger(): void {
    const { clock } = this.#host;
    this.#idleSince ||= clock.now();
    this.#cancelLinger ??= clock.after(this.#idleSince + LINGER_MS - clock.now(), () => {
      this.#cancelLinger = undefined;
      if (this.#idleSince === 0) return;
      if (clock.now() - this.#idleSince >= LINGER_MS) this.#stop();
      else this.#linger();
    });
  }
}

import { setTimeout as pause } from "node:timers/promises";
import { isOutage } from "../../platform/database.ts";
import { Refusal } from "../../platform/errors.ts";
import { type Amount, type Claimant, type HandOver, mostClaimed } from "../commit/claimant.ts";
import { touchQueue } from "../commit/operation.ts";
import type { Engine } from "../engine.ts";
import type { Delivery } from "../messages/delivery.ts";
import { hasExpired, LANE } from "../messages/delivery.ts";
import type { Message } from "../messages/message.ts";
import { hasLaneDeliveries } from "../messages/queue-state.ts";
import type { Claim, LaneWorker } from "./claim.ts";
import type { Holdings } from "./holdings.ts";
import type { Lane } from "./lane.ts";
import { reviewNextPage } from "./review.ts";
import type { ClaimHost } from "./run-claim.ts";
import { isTransient, RETRY_PAUSE_MS, runClaim } from "./run-claim.ts";

/** A read makes its whole commit be planned twice, so a busy lane reads only once it has room for this many. */
const WORTHWHILE_READ = 250;
const SERIALIZED_READ_AHEAD = 64;
/** About what a claim and its pass take in memory, besides the message's body. */
const CLAIM_BYTES = 4096;
const NO_MESSAGES = new Map<string, Message>();

/**
 * Keeps one queue's worker supplied: with many messages side by side, or with one at a time if the queue is serialized.
 */
export class QueueLane implements Claimant, ClaimHost {
  readonly engine: Engine;
  readonly lane: Lane;
  readonly worker: LaneWorker;
  readonly epoch: number;
  token = -1;
  readonly #holdings: Holdings;
  readonly #own: Amount = { count: 0, bytes: 0 };
  /** These two maps are keyed by sequence number. */
  readonly #waiting = new Map<number, Claim>();
  readonly #running = new Map<number, Claim>();
  readonly #runningGroups = new Set<string>();
  readonly #ended = Promise.withResolvers<void>();
  #last: HandOver | undefined;
  /** Another process may have changed the queue since the last hand-over. */
  #woken = true;
  /** How many more of the coming deliveries may have been claimed by the previous holder, which was lost. */
  #inherited = 0;
  /**
   * The last message that was asked for. Messages are read in order, so until this one has come, some are still
   * loading.
   */
  #loading: Promise<unknown> | undefined;
  /** The lane's own commits that are under way: one to fetch work, and one step of a review. */
  readonly #errands = new Set<"fetch" | "review">();

  constructor(engine: Engine, lane: Lane, worker: LaneWorker, holdings: Holdings) {
    this.engine = engine;
    this.lane = lane;
    this.worker = worker;
    this.epoch = lane.epoch;
    this.#holdings = holdings;
  }

  async run(): Promise<void> {
    const { lane } = this;
    const { claimants } = this.engine.committer;
    claimants.set(lane.id, this);
    lane.onWake = (unseen) => {
      this.#woken ||= unseen;
      this.#advance();
    };
    lane.workingSince = () => this.#running.values().next().value?.begunAt;
    lane.windDown.addEventListener("abort", () => this.#advance());
    this.#advance();
    await this.#ended.promise;
    claimants.delete(lane.id);
  }

  get running(): number {
    return this.#running.size;
  }

  room(): Amount | undefined {
    if (this.lane.windDown.aborted) return undefined;
    const room = this.#holdings.roomFor(this.#own, mostClaimed(this.#last?.state));
    if (this.#last?.state.serialized) room.count = Math.min(room.count, SERIALIZED_READ_AHEAD - this.#own.count);
    return room;
  }

  worthReading(): number {
    return Math.max(
      1,
      Math.min(this.#last?.state.serialized ? SERIALIZED_READ_AHEAD / 2 : WORTHWHILE_READ, this.#own.count),
    );
  }

  holds(seq: number): boolean {
    return this.#running.has(seq) || this.#waiting.has(seq);
  }

  hasBegun(seq: number): boolean {
    return this.#running.has(seq);
  }

  waiting(): Delivery[] {
    return Array.from(this.#waiting.values(), ({ delivery }) => delivery);
  }

  accept(handOver: HandOver): void {
    const { deliveries, restart, state, messages, serverStart } = handOver;
    if (state.epoch !== this.epoch) this.lane.stop();
    if (restart) {
      this.#dropWaiting();
      for (const claim of this.#running.values()) claim.trusted = false;
    }
    const { takeover } = state;
    // The lost holder read in the same order and had no more room, so it can have held only the first claims.
    if (takeover && !this.#last) this.#inherited = Math.min(this.room()?.count ?? 0, takeover.to - takeover.from + 1);
    this.token = state.claimsToken;
    this.#last = { ...handOver, deliveries: [], messages: NO_MESSAGES };
    for (const delivery of deliveries) {
      if (this.holds(delivery.seq)) continue;
      const message = messages.get(delivery.messageId) ?? this.#holdings.loader.load(delivery);
      if (message instanceof Promise) this.#noteLoading(message);
      const inherited = takeover && this.#inherited > 0 && delivery.seq >= takeover.from && delivery.seq <= takeover.to;
      if (inherited) this.#inherited--;
      const claim = {
        delivery,
        message,
        trusted: true,
        outsideChanges: state.outsideChanges,
        serverStart,
        takenOverAt: inherited ? takeover.at : undefined,
        sharesCall: false,
      };
      this.#waiting.set(delivery.seq, claim);
      this.#count(claim, 1);
    }
    if (state.cursors[LANE].length === 0) this.#inherited = 0;
    if (!this.lane.windDown.aborted) this.#beginWhatMay(this.#last);
    this.#advance();
  }

  interrupted(claim: Claim): boolean {
    if (!this.lane.isHeld()) this.lane.stop();
    return this.lane.windDown.aborted || this.#last?.state.outsideChanges !== claim.outsideChanges;
  }

  isBehind(): boolean {
    return this.#loading !== undefined || (this.#last?.state.cursors[LANE].length ?? 0) > 0;
  }

  shareCall(claim: Claim): void {
    if (claim.sharesCall) return;
    this.#count(claim, -1);
    claim.sharesCall = true;
    this.#count(claim, 1);
    // The lost holder also took more claims when they shared calls, so it may have held more of the coming ones.
    const { count, bytes } = mostClaimed(this.#last?.state);
    if (claim.takenOverAt !== undefined)
      this.#inherited += Math.max(0, 1 - ((claim.delivery.size + CLAIM_BYTES) * count) / bytes);
    if (this.isBehind()) this.#advance();
  }

  release(claim: Claim): void {
    const { delivery } = claim;
    this.#running.delete(delivery.seq);
    if (delivery.group) this.#runningGroups.delete(delivery.group);
    this.#count(claim, -1);
    if (this.lane.windDown.aborted) this.#advance();
  }

  #noteLoading(message: Promise<unknown>): void {
    this.#loading = message;
    const loaded = (): void => {
      if (this.#loading === message) this.#loading = undefined;
    };
    // Also on failure, since a claim that is dropped never awaits its message.
    message.then(loaded, loaded);
  }

  #count({ delivery, sharesCall }: Claim, sign: 1 | -1): void {
    const { total } = this.#holdings;
    const count = sharesCall ? 0 : sign;
    const bytes = sign * (delivery.size + (sharesCall ? CLAIM_BYTES : 0));
    this.#own.count += count;
    total.count += count;
    this.#own.bytes += bytes;
    total.bytes += bytes;
  }

  #dropWaiting(): void {
    for (const claim of this.#waiting.values()) this.#count(claim, -1);
    this.#waiting.clear();
  }

  /** Work begins only straight after a commit, so that it goes by that commit's settings. */
  #beginWhatMay(last: HandOver): void {
    const { serialized } = last.state;
    const head = this.#running.size === 0 ? last.state.head : 0;
    for (const claim of this.#waiting.values()) {
      const { delivery } = claim;
      const itsTurn = !serialized || delivery.seq === head;
      if ((!itsTurn && !hasExpired(delivery, last.now)) || (delivery.group && this.#runningGroups.has(delivery.group)))
        continue;
      this.#waiting.delete(delivery.seq);
      this.#running.set(delivery.seq, claim);
      if (delivery.group) this.#runningGroups.add(delivery.group);
      claim.begunAt = last.now;
      this.lane.noteBusy();
      void runClaim(this, claim, last);
    }
  }

  #advance(): void {
    const { lane, engine } = this;
    if (lane.windDown.aborted) this.#dropWaiting();
    else {
      if (!this.#errands.has("fetch") && this.#shouldFetch()) {
        this.#woken = false;
        void this.#runErrand("fetch", engine.committer.commit(touchQueue(lane)));
      }
      if (!this.#errands.has("review") && this.#last?.state.review) {
        lane.noteBusy();
        void this.#runErrand("review", reviewNextPage(this, this.#last, this.#holdings.loader));
      }
    }
    if (this.#running.size + this.#errands.size > 0) return;
    if (lane.windDown.aborted) this.#ended.resolve();
    else lane.noteIdle();
  }

  #shouldFetch(): boolean {
    const state = this.#last?.state;
    if (!state || this.#woken) return true;
    if (!hasLaneDeliveries(state)) return false;
    const { count = 0, bytes = 0 } = this.room() ?? {};
    if (this.#running.size === 0) return bytes > 0 || this.#waiting.size > 0;
    return state.cursors[LANE].length > 0 && bytes > 0 && count >= this.worthReading();
  }

  /** An outage is waited out. Anything else ends the lane, and the sweep starts it afresh. */
  async #runErrand(name: "fetch" | "review", errand: Promise<unknown>): Promise<void> {
    const { activity, log } = this.engine;
    this.#errands.add(name);
    activity.begin();
    try {
      await errand;
    } catch (error) {
      if (!(error instanceof Refusal || isOutage(error)))
        log.error({ err: error, lane: this.lane.id }, `a lane's ${name} failed`);
      await pause(RETRY_PAUSE_MS);
      this.#woken = true;
      if (!isTransient(error)) this.lane.stop();
    }
    this.#errands.delete(name);
    this.#advance();
    activity.end();
  }
}

import { LRUCache } from "lru-cache";
import type { SettingsHost } from "../../catalog/change-settings.ts";
import type { Activity } from "../../platform/activity.ts";
import { isOutage } from "../../platform/database.ts";
import { Refusal } from "../../platform/errors.ts";
import type { Histogram } from "../../platform/latencies.ts";
import { adoptSettings } from "../messages/adopt-settings.ts";
import type { QueueState } from "../messages/queue-state.ts";
import { STREAM_GAP_MS, takeInArrivals } from "./arrival-rows.ts";
import { chooseBatch, heavyTenants } from "./choose-batch.ts";
import type { Claimant } from "./claimant.ts";
import { commitBatch, databaseUnavailable } from "./commit-batch.ts";
import type { CommitContext, Observer } from "./commit-context.ts";
import { Gathering } from "./gathering.ts";
import type { CommitHooks } from "./hooks.ts";
import type { Operation, Pending } from "./operation.ts";
import { OwnWrites } from "./own-writes.ts";
import { RecentQueues } from "./recent-queues.ts";

/** One commit at a time makes the largest groups. Another starts beside it only once it has taken this long. */
const PATIENCE_MS = 5;
/**
 * Commits at once on each track. With both tracks and the lock waits, two engine connections are left to load bodies.
 */
const MAX_COMMITS = 2;
const MAX_LOCK_WAITS = 4;
const MAX_PENDING_BYTES = 256 * 1024 * 1024;
const MAX_PENDING_OPERATIONS = 50_000;
/** About 50 MB. A queue whose state has been forgotten costs its next commit one more read. */
const MOST_CACHED_STATES = 50_000;
/** How long one wrong guess about a queue makes its commits more careful. */
const HINT_MS = 1000;

/** Tenants with much waiting commit on one track, and the rest on another, so that a backlog delays only its owner. */
interface Track {
  commits: number;
  startedAt: number;
  gathering: Gathering;
}

/** Group commit: what arrives during one commit goes into the next, across queues and tenants. */
export class Committer {
  readonly #context: CommitContext;
  readonly #activity: Activity;
  readonly #durations: Histogram;
  #pending: Pending[] = [];
  #pendingBytes = 0;
  /** The main queues of the commits under way. Further operations on these queues wait for a later commit. */
  readonly #busy = new Set<number>();
  readonly #light: Track = { commits: 0, startedAt: 0, gathering: new Gathering() };
  readonly #heavy: Track = { commits: 0, startedAt: 0, gathering: new Gathering() };
  #lockWaits = 0;
  #scheduled = false;
  #impatience: NodeJS.Timeout | undefined;

  constructor(host: SettingsHost) {
    const { catalogs, clock, enginePool, log, notices, processId } = host;
    this.#activity = host.activity;
    this.#durations = host.latencies.commit;
    this.#context = {
      ...{ catalogs, clock, enginePool, log, notices, processId },
      ...{ hooks: [], observers: [], claimants: new Map(), ownWrites: new OwnWrites() },
      ...{ contended: new RecentQueues(HINT_MS), receiving: new RecentQueues(HINT_MS) },
      repeating: new RecentQueues(HINT_MS),
      cache: new LRUCache({ maxSize: MOST_CACHED_STATES, sizeCalculation: () => 1 }),
      ...{ streamingTo: new RecentQueues(STREAM_GAP_MS), streamingFrom: new RecentQueues(2 * STREAM_GAP_MS) },
      ...{ adoptSettings, takeInArrivals },
    };
  }

  get claimants(): Map<number, Claimant> {
    return this.#context.claimants;
  }

  use(hooks: CommitHooks): void {
    this.#context.hooks.push(hooks);
  }

  observe(observer: Observer): void {
    this.#context.observers.push(observer);
  }

  /** The queue's state as this process last saw it. */
  lastSeen(queueId: number): QueueState | undefined {
    return this.#context.cache.get(queueId)?.state;
  }

  /** Says that the queue has arrival rows, which spares its next commit a wrong guess. */
  expectArrivals(queueId: number): void {
    this.#context.receiving.add(queueId);
  }

  /** Whether further arrival rows may come to the queue with no notice. */
  isStreaming(queueId: number): boolean {
    return this.#context.streamingFrom.has(queueId);
  }

  /** Resolves once the operation is on disk. */
  commit<T>(operation: Operation<T>): Promise<T> {
    if (
      operation.refusable &&
      (this.#pendingBytes > MAX_PENDING_BYTES || this.#pending.length > MAX_PENDING_OPERATIONS)
    ) {
      const message = "More is waiting to be stored than the database can take. Nothing was stored; try again.";
      return Promise.reject(new Refusal("overloaded", message, { retryAfterSeconds: 1 }));
    }
    return new Promise<T>((resolve, reject) => {
      this.#pending.push({ operation, resolve, reject });
      this.#pendingBytes += operation.bytes ?? 0;
      this.#schedule();
    });
  }

  /** Waits for the end of this turn of the event loop, so that requests that were read together commit together. */
  #schedule(): void {
    if (this.#scheduled || this.#pending.length === 0) return;
    this.#scheduled = true;
    this.#activity.begin();
    setImmediate(() => {
      this.#scheduled = false;
      this.#start();
      this.#activity.end();
    });
  }

  #start(): void {
    const [all, busy] = [this.#pending, this.#busy];
    const candidates = busy.size === 0 ? all : all.filter(({ operation }) => !busy.has(operation.queueId));
    const heavy = heavyTenants(candidates);
    const isHeavy = ({ operation }: Pending): boolean => heavy.has(operation.tenantId);
    this.#startOn(this.#light, heavy.size === 0 ? candidates : candidates.filter((pending) => !isHeavy(pending)));
    if (heavy.size > 0) this.#startOn(this.#heavy, candidates.filter(isHeavy));
  }

  #startOn(track: Track, candidates: Pending[]): void {
    if (candidates.length === 0 || track.commits >= MAX_COMMITS) return;
    if (track.commits > 0 && performance.now() - track.startedAt < PATIENCE_MS) {
      this.#lookAgainIn(PATIENCE_MS);
      return;
    }
    const streaming = ({ operation }: Pending): boolean =>
      operation.refusable === true && this.#context.streamingTo.has(operation.queueId);
    const waitMs = candidates.every(streaming) ? track.gathering.waitMs(candidates.length) : 0;
    if (waitMs > 0) {
      this.#lookAgainIn(waitMs);
      return;
    }
    track.gathering.end();
    const batch = chooseBatch(candidates);
    const chosen = batch.length === this.#pending.length ? undefined : new Set(batch);
    this.#pending = chosen ? this.#pending.filter((pending) => !chosen.has(pending)) : [];
    for (const { operation } of batch) this.#pendingBytes -= operation.bytes ?? 0;
    track.commits++;
    const startedAt = performance.now();
    track.startedAt = startedAt;
    void this.#run(batch, false).then(() => {
      track.commits--;
      track.gathering.note(batch.length, this.#pending.length, performance.now() - startedAt);
    });
    this.#schedule();
  }

  #lookAgainIn(milliseconds: number): void {
    this.#impatience ??= setTimeout(() => {
      this.#impatience = undefined;
      this.#schedule();
    }, milliseconds);
  }

  async #run(batch: Pending[], mayWait: boolean): Promise<void> {
    const queues = new Set(batch.map(({ operation }) => operation.queueId));
    for (const id of queues) this.#busy.add(id);
    this.#activity.begin();
    const setAside = (waiting: Pending[]): void => {
      for (const { operation } of waiting) if (queues.delete(operation.queueId)) this.#busy.delete(operation.queueId);
      this.#awaitLocks(waiting);
    };
    const startedAt = performance.now();
    await this.#commitOrSplit(batch, mayWait ? undefined : setAside);
    this.#durations.observe(performance.now() - startedAt);
    for (const id of queues) this.#busy.delete(id);
    this.#schedule();
    this.#activity.end();
  }

  /** Each locked queue waits on a connection of its own, so that it holds up no other. */
  #awaitLocks(batch: Pending[]): void {
    const byQueue = [...Map.groupBy(batch, ({ operation }) => operation.queueId).values()];
    for (const own of byQueue) {
      if (this.#lockWaits < MAX_LOCK_WAITS) {
        this.#lockWaits++;
        void this.#run(own, true).then(() => this.#lockWaits--);
      } else {
        this.#pending = [...own, ...this.#pending];
        for (const { operation } of own) this.#pendingBytes += operation.bytes ?? 0;
      }
    }
  }

  /** A fault that is not an outage comes from one operation. Halving the batch finds it, and the others commit. */
  async #commitOrSplit(batch: Pending[], setAside: ((batch: Pending[]) => void) | undefined): Promise<void> {
    const attempt = { batch };
    try {
      await commitBatch(this.#context, attempt, setAside);
    } catch (error) {
      const outage = isOutage(error);
      if (outage) this.#context.log.warn({ err: error }, "a commit failed");
      if (outage || attempt.batch.length <= 1) {
        for (const pending of attempt.batch) pending.reject(outage ? databaseUnavailable() : error);
        return;
      }
      const half = attempt.batch.length >> 1;
      await this.#commitOrSplit(attempt.batch.slice(0, half), setAside);
      await this.#commitOrSplit(attempt.batch.slice(half), setAside);
    }
  }
}

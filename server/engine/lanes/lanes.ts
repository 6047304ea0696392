import type { Job, PgBoss } from "pg-boss";
import { withoutNestedLoops } from "../../platform/boss.ts";
import { coalesce } from "../../platform/coalesce.ts";
import { Refusal } from "../../platform/errors.ts";
import type { StateKey } from "../commit/ledger.ts";
import type { Engine } from "../engine.ts";
import { hasLaneWork, type QueueState } from "../messages/queue-state.ts";
import { runTimers } from "../messages/run-timers.ts";
import { beginHold, endHold } from "./hold-lane.ts";
import { Lane, type LaneHandler, WOUND_DOWN } from "./lane.ts";

export const LANE_JOBS = "lanes";
const HEARTBEAT_SECONDS = 10;
const TOUCH_INTERVAL_MS = 2500;
/** A lane begins nothing new once its job's heartbeat is nearly overdue. */
const HOLD_MS = HEARTBEAT_SECONDS * 1000 - 1000;
/** Most lanes are idle and waiting to end, which costs each only a few kilobytes and a heartbeat. */
const MAX_LANES = 20_000;
const FETCH_BATCH = 500;
/** When the process is near `MAX_LANES`, each tenant gets up to this many lanes before any gets more. */
const FAIR_SHARE = 50;
const TIME_SLICE_MS = 5000;
/** A busy queue's arrival rows are looked for this often, since each look costs a commit and a read of bodies. */
const STREAM_LOOK_MS = 10;
/** Long enough for another worker to fetch a job that this one has given up. */
const SHARING_MS = 1000;
/** A lane must finish its calls before another worker may begin, so a lane with a call this old is not handed over. */
const HANGING_MS = 10_000;
/** A job expires however often it is touched, so a lane changes jobs well before that. */
const JOB_EXPIRY_SECONDS = 23 * 3600;

interface Held {
  job: Job<StateKey>;
  stop: AbortController;
  since: number;
  touchedAt: number;
  lane?: Lane;
  /** The lane is winding down so that another worker can have it. */
  givenUp?: boolean;
  /** The timer for the lane's next look for arrival rows. */
  look?: NodeJS.Timeout;
  done: Promise<void>;
}

/** Runs lanes as pg-boss jobs: one job for each lane that has work, held for as long as it has. */
export class Lanes {
  readonly #engine: Engine;
  readonly #boss: PgBoss;
  readonly #handlers = new Map<"queue" | "channel", LaneHandler>();
  readonly #held = new Map<number, Held>();
  readonly #wanted = new Map<number, StateKey>();
  readonly #insertJobs: () => Promise<void>;
  readonly #fetchJobs: () => Promise<void>;
  /** Batched touches deadlock with batched deletes, so both are done by this one chain. */
  readonly #maintainJobs: () => Promise<void>;
  #finished: Job<StateKey>[] = [];
  #touchDue = false;
  /** Until this time the process leaves new jobs to other workers, because it has just given some up. */
  #sharingUntil = 0;
  #timer: NodeJS.Timeout | undefined;

  constructor(engine: Engine, boss: PgBoss) {
    this.#engine = engine;
    this.#boss = boss;
    this.#insertJobs = coalesce(engine, "waking lanes", () => this.#insert());
    this.#fetchJobs = coalesce(engine, "fetching lanes", () => this.#fetch());
    this.#maintainJobs = coalesce(engine, "keeping lanes", () => this.#maintain());
    engine.committer.observe((state) => this.#afterCommit(state));
    engine.notices.on("lane", (ids) => {
      for (const id of ids) this.#held.get(id)?.lane?.onWake(true);
    });
    engine.notices.on("laneJobs", () => {
      if (performance.now() >= this.#sharingUntil) void this.#fetchJobs();
    });
    engine.notices.on("arrivals", (ids) => {
      for (const id of ids) if (this.#held.has(id)) this.#takeArrivals(id);
    });
    engine.notices.on("lanesHeld", ([process, count = 0]) => {
      if (process !== engine.processId) this.#shareWith(count);
    });
  }

  get count(): number {
    return this.#held.size;
  }

  handle(kind: "queue" | "channel", handler: LaneHandler): void {
    this.#handlers.set(kind, handler);
  }

  holds(id: number): boolean {
    return this.#held.has(id);
  }

  async start(): Promise<void> {
    await this.#boss.createQueue(LANE_JOBS, {
      policy: "exclusive",
      heartbeatSeconds: HEARTBEAT_SECONDS,
      expireInSeconds: JOB_EXPIRY_SECONDS,
      retryLimit: 2 ** 30,
      retryDelay: 0,
    });
    if (this.#engine.config.role === "web") return;
    this.#timer = setInterval(() => {
      this.#touchDue = true;
      void this.#maintainJobs();
      const { notices, processId, stopping } = this.#engine;
      if (!stopping.aborted) notices.publish("lanesHeld", [processId, this.#held.size]);
    }, TOUCH_INTERVAL_MS);
  }

  /** Lets every lane finish the calls that it has begun, and hands its job on. */
  async stop(): Promise<void> {
    await this.#fetchJobs();
    for (const { stop } of this.#held.values()) stop.abort(WOUND_DOWN);
    await Promise.all([...this.#held.values()].map(({ done }) => done));
    clearInterval(this.#timer);
  }

  /** Makes sure that the lane runs somewhere. `revision` is that of the state in which it was seen to have work. */
  wake(lane: StateKey, revision: number): void {
    const held = this.#held.get(lane.id);
    if (held) held.lane?.onWake(revision !== this.#engine.committer.lastSeen(lane.id)?.revision);
    else {
      this.#wanted.set(lane.id, { tenantId: lane.tenantId, id: lane.id });
      void this.#insertJobs();
    }
  }

  /** Takes the jobs that no other worker has taken, even just after giving some up. */
  fetch(): Promise<void> {
    return this.#fetchJobs();
  }

  #takeArrivals(id: number): void {
    this.#engine.committer.expectArrivals(id);
    this.#held.get(id)?.lane?.onWake(true);
  }

  /**
   * Each worker tells the others how many lanes it holds. One that holds clearly more gives up a third of the
   * difference, which evens them out in a few rounds and does not overshoot when several give at once.
   */
  #shareWith(theirs: number): void {
    const staying = [...this.#held.values()].filter(({ stop }) => !stop.signal.aborted);
    // Lanes that were given up and are still winding down count as the other worker's.
    const surplus = staying.length - theirs - [...this.#held.values()].filter(({ givenUp }) => givenUp).length;
    if (surplus < 2) return;
    const busyMs = ({ lane }: Held): number => lane?.busyMs ?? HANGING_MS;
    const leaving = staying
      .filter((held) => busyMs(held) < HANGING_MS)
      .sort((a, b) => busyMs(a) - busyMs(b))
      .slice(0, Math.ceil(surplus / 3));
    for (const held of leaving) {
      held.givenUp = true;
      held.stop.abort(WOUND_DOWN);
    }
  }

  #afterCommit(state: QueueState): void {
    const held = this.#held.get(state.id);
    if (held && !held.look && this.#engine.committer.isStreaming(state.id)) {
      held.look = setTimeout(() => {
        held.look = undefined;
        this.#takeArrivals(state.id);
      }, STREAM_LOOK_MS).unref();
    }
    if (held || !hasLaneWork(state)) return;
    if (state.holder) this.#engine.notices.publish("lane", [state.id]);
    else this.wake(state, state.revision);
  }

  async #insert(): Promise<void> {
    const jobs = [...this.#wanted.values()].map((data) => ({
      data,
      singletonKey: `${data.id}`,
      group: { id: `${data.tenantId}` },
    }));
    this.#wanted.clear();
    // In one order, so that two processes that insert the same jobs cannot deadlock.
    await this.#boss.insert(
      LANE_JOBS,
      jobs.sort((a, b) => a.data.id - b.data.id),
    );
    this.#engine.notices.publish("laneJobs", []);
  }

  async #fetch(): Promise<void> {
    if (!this.#timer || this.#engine.stopping.aborted) return;
    const room = MAX_LANES - this.#held.size;
    if (room <= 0) return this.#makeRoom();
    const batchSize = Math.min(room, FETCH_BATCH);
    const askedAt = performance.now();
    const jobs =
      room > FETCH_BATCH
        ? []
        : await this.#boss.fetch<StateKey>(LANE_JOBS, { batchSize, groupConcurrency: FAIR_SHARE });
    const rest = { batchSize: batchSize - jobs.length, db: withoutNestedLoops(this.#engine.pool) };
    if (rest.batchSize > 0) jobs.push(...(await this.#boss.fetch<StateKey>(LANE_JOBS, rest)));
    for (const job of jobs) this.#hold(job, askedAt);
    if (jobs.length === batchSize) void this.#fetchJobs();
  }

  /** Idle lanes end, and those that have had their time slice go to the back of the line. */
  #makeRoom(): void {
    const now = performance.now();
    const served = this.#held.values().filter(({ lane, since }) => lane?.isIdle || now - since > TIME_SLICE_MS);
    for (const { stop } of served.take(FETCH_BATCH)) stop.abort(WOUND_DOWN);
  }

  #hold(job: Job<StateKey>, askedAt: number): void {
    // This process may still run the lane under an earlier job, which was taken from it and has now come back.
    const previous = this.#held.get(job.data.id);
    previous?.stop.abort(WOUND_DOWN);
    const held: Held = {
      job,
      stop: new AbortController(),
      since: askedAt,
      touchedAt: askedAt,
      done: Promise.resolve(),
    };
    this.#held.set(job.data.id, held);
    held.done = this.#run(held, previous);
  }

  async #run(held: Held, previous: Held | undefined): Promise<void> {
    const { committer, catalogs, activity, clock, processId, log } = this.#engine;
    const key = held.job.data;
    let epoch = 0;
    let failed = false;
    await previous?.done;
    activity.begin();
    try {
      const isHeld = (): boolean => performance.now() - held.touchedAt < HOLD_MS;
      epoch = await committer.commit(beginHold(key, processId, held.job, isHeld));
      held.lane = new Lane({ ...key, epoch, isHeld }, clock, held.stop);
      const handler = this.#handlers.get(catalogs.cached(key.tenantId).byId("channel", key.id) ? "channel" : "queue");
      const running = handler?.(held.lane);
      // A lane that only waits is not activity. It reports its own work.
      activity.end();
      await running?.finally(() => activity.begin());
    } catch (error) {
      failed = true;
      // A refusal here is an outage, which is logged already, an overdue job or a deleted tenant.
      if (!(error instanceof Refusal)) log.warn({ err: error, lane: key.id }, "a lane failed");
    }
    held.stop.abort(WOUND_DOWN);
    await committer.commit(endHold(key, epoch)).catch(() => undefined);
    this.#finished.push(held.job);
    await this.#maintainJobs();
    if (held.givenUp) this.#sharingUntil = performance.now() + SHARING_MS;
    if (this.#held.get(key.id) === held) this.#held.delete(key.id);
    // Work that came while the old job still existed could not insert a new one, so this commit looks for work once
    // more. After a failure, that is left to the sweep.
    if (!failed) await committer.commit(runTimers(key)).catch(() => undefined);
    if (this.#held.size >= MAX_LANES - FETCH_BATCH) void this.#fetchJobs();
    activity.end();
  }

  async #maintain(): Promise<void> {
    const finished = this.#finished;
    this.#finished = [];
    if (finished.length > 0) await this.#boss.deleteJob(LANE_JOBS, finished);
    if (!this.#touchDue || this.#held.size === 0) return;
    this.#touchDue = false;
    const holds = [...this.#held.values()];
    const askedAt = performance.now();
    const { settled } = await this.#boss.touch(
      LANE_JOBS,
      holds.map(({ job }) => job),
    );
    const kept = new Set(settled);
    for (const held of holds) {
      held.touchedAt = kept.has(held.job.id) ? askedAt : Number.NEGATIVE_INFINITY;
      if (!kept.has(held.job.id) || askedAt - held.since > JOB_EXPIRY_SECONDS * 500) held.stop.abort(WOUND_DOWN);
    }
  }
}

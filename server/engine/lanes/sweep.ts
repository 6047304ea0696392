import type { PgBoss } from "pg-boss";
import type { Cancel } from "../../platform/clock.ts";
import { coalesce } from "../../platform/coalesce.ts";
import { rowsOf } from "../../platform/database.ts";
import { Refusal } from "../../platform/errors.ts";
import type { Engine } from "../engine.ts";
import { nextDueAt, type QueueState } from "../messages/queue-state.ts";
import { tendQueue } from "../messages/tend-queue.ts";
import type { LaneKey } from "./hold-lane.ts";
import { LANE_JOBS, type Lanes } from "./lanes.ts";
import { findWork } from "./sweep.sql.ts";

const SWEEP_INTERVAL_MS = 1000;
/** A timer this near is kept in memory, so that it fires on time rather than at the next sweep. */
const NEAR_MS = 60_000;

export interface Swept extends LaneKey {
  revision: number;
  due: boolean;
  laneWork: boolean;
  holder: QueueState["holder"];
  parked: QueueState["parked"] | null;
  /** Just after PostgreSQL restarts, live processes have not yet taken their presence locks again. */
  presenceKnown: boolean;
}

/** Finds what is due and what was missed. Wake-ups are hints; this is the guarantee. */
export class Sweep {
  readonly run: () => Promise<void>;
  readonly #engine: Engine;
  readonly #lanes: Lanes;
  readonly #boss: PgBoss;
  readonly #listeners: ((found: Swept[]) => Promise<void>)[] = [];
  readonly #timers = new Map<number, { dueAt: number; cancel: Cancel }>();
  readonly #tending = new Set<number>();

  constructor(engine: Engine, lanes: Lanes, boss: PgBoss) {
    this.#engine = engine;
    this.#lanes = lanes;
    this.#boss = boss;
    this.run = coalesce(engine, "the sweep", () => this.#sweep());
  }

  onSweep(listener: (found: Swept[]) => Promise<void>): void {
    this.#listeners.push(listener);
  }

  start(): void {
    const { committer, notices, stopping } = this.#engine;
    committer.observe((state) => this.#setTimer(state));
    notices.on("due", () => void this.run());
    const interval = setInterval(this.run, SWEEP_INTERVAL_MS);
    stopping.addEventListener("abort", () => {
      clearInterval(interval);
      for (const { cancel } of this.#timers.values()) cancel();
    });
    void this.run();
  }

  #setTimer(state: QueueState): void {
    const { clock, stopping } = this.#engine;
    const dueAt = nextDueAt(state);
    if (dueAt === null || stopping.aborted || dueAt >= (this.#timers.get(state.id)?.dueAt ?? Number.POSITIVE_INFINITY))
      return;
    const { tenantId, id } = state;
    const wait = dueAt - clock.now();
    if (wait <= 0) this.#tend({ tenantId, id });
    else if (wait < NEAR_MS) {
      this.#timers.get(id)?.cancel();
      const cancel = clock.after(wait, () => {
        this.#timers.delete(id);
        this.#tend({ tenantId, id });
      });
      this.#timers.set(id, { dueAt, cancel });
    }
  }

  #tend({ tenantId, id }: LaneKey): void {
    if (this.#tending.has(id)) return;
    this.#tending.add(id);
    const { committer, log } = this.#engine;
    committer.commit(tendQueue({ tenantId, queueId: id })).then(
      () => {
        this.#tending.delete(id);
        const state = committer.lastSeen(id);
        if (state) this.#setTimer(state);
      },
      (error: unknown) => {
        this.#tending.delete(id);
        if (!(error instanceof Refusal)) log.warn({ err: error, queue: id }, "tending a queue failed");
      },
    );
  }

  async #sweep(): Promise<void> {
    const { pool, clock, stopping } = this.#engine;
    if (stopping.aborted) return;
    const found = await rowsOf<Swept>(pool, findWork, [clock.now()]);
    for (const queue of found) if (queue.due) this.#tend(queue);
    const withWork = found.filter(({ laneWork }) => laneWork);
    const elsewhere = withWork.filter(({ id }) => !this.#lanes.holds(id));
    try {
      if (elsewhere.length > 0) await this.#rescue(elsewhere);
    } finally {
      for (const lane of withWork) this.#lanes.wake(lane, lane.revision);
    }
    for (const listener of this.#listeners) await listener(found);
  }

  /** Frees the jobs of a process that died, at once, and of one that froze, when its heartbeat is overdue. */
  async #rescue(lanes: Swept[]): Promise<void> {
    const { notices, processId } = this.#engine;
    const holders = lanes.flatMap(({ holder, presenceKnown }) => (holder && presenceKnown ? [holder] : []));
    const live = holders.length > 0 ? await notices.liveProcesses() : undefined;
    const orphaned = holders.filter(({ process }) => process !== processId && !live?.has(process));
    const jobs = orphaned.map(({ jobId, retryCount }) => ({ id: jobId, retryCount }));
    if (jobs.length > 0) await this.#boss.fail(LANE_JOBS, jobs);
    await this.#boss.supervise(LANE_JOBS);
  }
}

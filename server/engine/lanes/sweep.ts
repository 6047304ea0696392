import type { PgBoss } from "pg-boss";
import type { Cancel } from "../../platform/clock.ts";
import { coalesce } from "../../platform/coalesce.ts";
import { rowsOf } from "../../platform/database.ts";
import { Refusal } from "../../platform/errors.ts";
import type { StateKey } from "../commit/ledger.ts";
import type { Engine } from "../engine.ts";
import { nextDueAt, type QueueState } from "../messages/queue-state.ts";
import { isHeldElsewhere, runTimers } from "../messages/run-timers.ts";
import { LANE_JOBS, type Lanes } from "./lanes.ts";
import { findWork } from "./sweep.sql.ts";

const SWEEP_INTERVAL_MS = 1000;
/** A timer this near is kept in memory, so that it fires on time rather than at the next sweep. */
const NEAR_MS = 60_000;

export interface Swept extends StateKey {
  revision: number;
  due: boolean;
  laneWork: boolean;
  holder: QueueState["holder"];
  parked: QueueState["parked"] | null;
  hasParkedCopies: boolean;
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
  readonly #serving = new Set<number>();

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
    const { clock, stopping, processId } = this.#engine;
    const dueAt = isHeldElsewhere(state, processId) ? null : nextDueAt(state);
    if (dueAt === null || stopping.aborted || dueAt >= (this.#timers.get(state.id)?.dueAt ?? Number.POSITIVE_INFINITY))
      return;
    const { tenantId, id } = state;
    const wait = dueAt - clock.now();
    if (wait <= 0) this.#serve({ tenantId, id });
    else if (wait < NEAR_MS) {
      this.#timers.get(id)?.cancel();
      const cancel = clock.after(wait, () => {
        this.#timers.delete(id);
        this.#serve({ tenantId, id });
      });
      this.#timers.set(id, { dueAt, cancel });
    }
  }

  #serve({ tenantId, id }: StateKey): void {
    if (this.#serving.has(id)) return;
    this.#serving.add(id);
    const { committer, log } = this.#engine;
    committer.commit(runTimers({ tenantId, id })).then(
      () => {
        this.#serving.delete(id);
        const state = committer.lastSeen(id);
        if (state) this.#setTimer(state);
      },
      (error: unknown) => {
        this.#serving.delete(id);
        if (!(error instanceof Refusal)) log.warn({ err: error, queue: id }, "a queue's timers failed");
      },
    );
  }

  async #sweep(): Promise<void> {
    const { pool, clock, stopping, processId } = this.#engine;
    if (stopping.aborted) return;
    const found = await rowsOf<Swept>(pool, findWork, [clock.now()]);
    for (const queue of found) if (queue.due && !isHeldElsewhere(queue, processId)) this.#serve(queue);
    // A holder runs its queue's timers, so it must be replaced if it has died, even with no other work.
    const withWork = found.filter((queue) => queue.laneWork || (queue.due && isHeldElsewhere(queue, processId)));
    const elsewhere = withWork.filter(({ id }) => !this.#lanes.holds(id));
    try {
      if (elsewhere.length > 0) await this.#rescue(elsewhere);
    } finally {
      for (const lane of withWork) this.#lanes.wake(lane, lane.revision);
    }
    if (elsewhere.length > 0) await this.#lanes.fetch();
    for (const listener of this.#listeners) await listener(found);
  }

  /** Frees the jobs of a process that died, at once, and of one that froze, when its heartbeat is overdue. */
  async #rescue(lanes: Swept[]): Promise<void> {
    const { notices, processId } = this.#engine;
    const held = lanes.flatMap(({ id, holder, presenceKnown }) => (holder && presenceKnown ? { id, ...holder } : []));
    const live = held.length > 0 ? await notices.liveProcesses() : undefined;
    // A database that has gone back in time can name this process as the holder of a lane that it has left.
    const orphaned = held.filter(({ id, process }) =>
      process === processId ? !this.#lanes.holds(id) : !live?.has(process),
    );
    const jobs = orphaned.map(({ jobId, retryCount }) => ({ id: jobId, retryCount }));
    if (jobs.length > 0) await this.#boss.fail(LANE_JOBS, jobs);
    await this.#boss.supervise(LANE_JOBS);
  }
}

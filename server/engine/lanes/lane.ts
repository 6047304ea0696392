import type { Cancel, Clock } from "../../platform/clock.ts";
import type { StateKey } from "../commit/ledger.ts";

/** A lane outlives its last work by this long, so that a steady trickle never waits for a job to be fetched. */
const LINGER_MS = 10_000;
/** One reason for every abort. Without a reason, each would make a new error with a stack trace. */
export const WOUND_DOWN = new Error("The lane has wound down.");

/** One worker's hold on a queue with triggers, or on a sender channel. No other worker runs it meanwhile. */
export class Lane implements StateKey {
  readonly tenantId: number;
  /** The queue's or the channel's id. */
  readonly id: number;
  /** A commit on the lane's behalf must find this epoch in its state, or change nothing. */
  readonly epoch: number;
  /** False once another worker may have taken over, so that nothing new may begin. */
  readonly isHeld: () => boolean;
  /** Set by the handler. Called when there may be work; `unseen` if another process may have changed the state. */
  onWake: (unseen: boolean) => void = () => undefined;
  /** Set by the handler: when the oldest work that is under way began. */
  workingSince: () => number | undefined = () => undefined;
  readonly #clock: Clock;
  readonly #stop: AbortController;
  #idleSince: number | undefined;
  #cancelLinger: Cancel | undefined;

  constructor(hold: StateKey & Pick<Lane, "epoch" | "isHeld">, clock: Clock, stop: AbortController) {
    this.tenantId = hold.tenantId;
    this.id = hold.id;
    this.epoch = hold.epoch;
    this.isHeld = hold.isHeld;
    this.#clock = clock;
    this.#stop = stop;
    stop.signal.addEventListener("abort", () => this.#cancelLinger?.());
  }

  /** Aborted when the lane should finish what it has begun, and return. */
  get windDown(): AbortSignal {
    return this.#stop.signal;
  }

  /** How long its oldest work has been under way. That is about how long it would take to wind down. */
  get busyMs(): number {
    const now = this.#clock.now();
    return now - (this.workingSince() ?? now);
  }

  get isIdle(): boolean {
    return this.#idleSince !== undefined;
  }

  stop(): void {
    this.#stop.abort(WOUND_DOWN);
  }

  noteBusy(): void {
    this.#idleSince = undefined;
  }

  /** Winds the lane down after a while, unless it is busy again by then. */
  noteIdle(): void {
    if (this.windDown.aborted) return;
    this.#idleSince ??= this.#clock.now();
    this.#cancelLinger ??= this.#clock.after(this.#idleSince + LINGER_MS - this.#clock.now(), () => {
      this.#cancelLinger = undefined;
      if (this.#idleSince === undefined) return;
      if (this.#clock.now() - this.#idleSince >= LINGER_MS) this.stop();
      else this.noteIdle();
    });
  }
}

/** Returns when the lane has wound down, or has nothing more to do. */
export type LaneHandler = (lane: Lane) => Promise<void>;

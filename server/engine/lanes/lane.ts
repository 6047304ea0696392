/** One worker's hold on a queue with triggers, or on a sender channel. No other worker runs it meanwhile. */
export interface Lane {
  readonly tenantId: number;
  /** The queue's or the channel's id. */
  readonly id: number;
  /** A commit on the lane's behalf must find this epoch in its state, or change nothing. */
  readonly epoch: number;
  /** Aborted when the lane should finish what it has begun, and return. */
  readonly windDown: AbortSignal;
  /** False once another worker may have taken over, so that nothing new may begin. */
  isHeld(): boolean;
  /** Set by the handler. Called when there may be work; `unseen` if another process may have changed the state. */
  onWake: (unseen: boolean) => void;
}

/** Returns when the lane is idle, or has been asked to wind down. */
export type LaneHandler = (lane: Lane) => Promise<void>;

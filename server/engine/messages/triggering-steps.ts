/** What made a queue fire. */
export const FIRING_CAUSES = [
  "arrival",
  "changed",
  "armed",
  "monitorOpened",
  "readerLeft",
  "interval",
  "maxWait",
  "waiting",
] as const;
export type FiringCause = (typeof FIRING_CAUSES)[number];

export type TriggeringType = "first" | "every" | "depth";

/** `stopped`: the monitor was shut down, which is no fault of the program's. */
export const RUN_OUTCOMES = ["succeeded", "failed", "timedOut", "notStarted", "refused", "stopped"] as const;
export type RunOutcome = (typeof RUN_OUTCOMES)[number];

export type TriggeringStep =
  /** Recorded on the message that fired the trigger. `child` is the trigger message, on the initiation queue `to`. */
  | {
      type: "triggerEvent";
      triggering: TriggeringType;
      cause: FiringCause;
      count: number;
      process?: string;
      to: number;
      child: string;
    }
  /** These two steps are recorded on the trigger message, or on the message that a command action made. */
  | { type: "runStarted"; monitor: string; program: string; number: number }
  | {
      type: "runEnded";
      monitor: string;
      program: string;
      number: number;
      outcome: RunOutcome;
      exitCode?: number;
      signal?: string;
      ms: number;
      output: string;
      retryAt?: number;
    };

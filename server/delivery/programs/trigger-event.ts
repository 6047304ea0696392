import type { Triggering } from "../../catalog/settings/queue.ts";
import type { FiringCause } from "../../engine/messages/triggering-steps.ts";

/**
 * When to check again a queue that could not fire. Usually the commit that removes the obstacle checks it; this covers
 * the rest, such as a full initiation queue.
 */
const LOOK_AGAIN_MS = 60_000;

/** What a queue remembers between decisions. */
export interface Arming {
  /** The number of waiting messages at which it last fired, up to the trigger depth. 0 while it is armed. */
  announced: number;
  /** A `rearm: manual` queue has fired. */
  spent?: true;
  /** Why it was armed. */
  cause?: FiringCause;
  /** When `first` fires again. */
  againAt?: number;
  /** No message that counts arrived before this. */
  since?: number;
}

/** The facts that cost a read are functions, and are asked only when the answer depends on them. */
export interface Situation {
  now: number;
  /** "arrival" is of a message that counts, and `count` includes it. */
  event?: "arrival" | "monitorOpened";
  count: number;
  /** Until when the queue is open for input. Infinity while that has no end in sight. */
  openUntil: number;
  intervalMs: number;
  /** Whether a trigger message can be made and has a monitor to take it. */
  deliverable(): boolean;
  /** Whether the last trigger message still waits, or its process still runs. */
  pending(): boolean;
  oldestAt(): number;
}

export interface Decision {
  fire?: FiringCause;
  arming: Arming;
  /** When time alone may change the answer. */
  dueAt?: number;
}

export function depthOf({ type, depth }: Triggering): number {
  return type === "depth" ? depth : 1;
}

function rearm({ type }: Triggering, arming: Arming, { now, event, count, openUntil, pending }: Situation): Arming {
  if (type === "every") {
    if (event === "arrival") return { announced: 0 };
    if (count === 0) return { announced: 1 };
  } else if (openUntil > now) return { announced: 0, cause: "readerLeft" };
  else if (count === 0 || count - Number(event === "arrival") < arming.announced) return { announced: 0 };
  return event === "monitorOpened" && (arming.announced === 0 || !pending()) ? { announced: 0, cause: event } : arming;
}

function fireIfDeliverable(triggering: Triggering, arming: Arming, situation: Situation, cause: FiringCause): Decision {
  const { now, count, intervalMs } = situation;
  if (!situation.deliverable()) return { arming, dueAt: now + LOOK_AGAIN_MS };
  const againAt = triggering.type === "first" && intervalMs > 0 ? now + intervalMs : undefined;
  const spent = (triggering.type === "depth" && triggering.rearm === "manual") || undefined;
  return { fire: cause, arming: { announced: Math.min(count, depthOf(triggering)), spent, againAt }, dueAt: againAt };
}

/**
 * Whether a queue with triggering enabled fires now. It goes by the queue's state and not by transitions,
 * so a trigger event that is held back stays owed, whatever order puts, readers and monitors come in.
 */
export function decideTriggerEvent(triggering: Triggering, before: Arming, situation: Situation): Decision {
  if (before.spent) return { arming: before };
  const { now, event, count, openUntil, intervalMs } = situation;
  const { type, maxWaitSeconds } = triggering;
  const arming = rearm(triggering, before, situation);
  if (count === 0) return { arming };
  if (type !== "every" && openUntil > now) return { arming, dueAt: Number.isFinite(openUntil) ? openUntil : undefined };

  const depth = depthOf(triggering);
  const firesForEachPut = type === "first" && intervalMs === 0;
  if (count >= depth && (arming.announced < depth || (firesForEachPut && event === "arrival")))
    return fireIfDeliverable(triggering, arming, situation, event ?? arming.cause ?? "waiting");

  if (arming.againAt !== undefined && !firesForEachPut) {
    if (now < arming.againAt) return { arming, dueAt: arming.againAt };
    if (!situation.pending()) return fireIfDeliverable(triggering, arming, situation, "interval");
    const againAt = now + intervalMs;
    return { arming: { ...arming, againAt }, dueAt: againAt };
  }

  if (maxWaitSeconds === null || arming.announced > 0) return { arming };
  const waitMs = maxWaitSeconds * 1000;
  const since = arming.since !== undefined && now < arming.since + waitMs ? arming.since : situation.oldestAt();
  if (now < since + waitMs) return { arming: { ...arming, since }, dueAt: since + waitMs };
  return fireIfDeliverable(triggering, arming, situation, "maxWait");
}

import type { LRUCache } from "lru-cache";
import type { SettingsHost } from "../../catalog/change-settings.ts";
import type { QueueState } from "../messages/queue-state.ts";
import type { Claimant } from "./claimant.ts";
import type { CommitHooks } from "./hooks.ts";
import type { OwnWrites } from "./own-writes.ts";
import type { Plan } from "./plan.ts";
import type { QueuePlan } from "./queue-plan.ts";
import type { RecentQueues } from "./recent-queues.ts";
import type { StoredState } from "./stored-state.ts";

/** Told of each state that a commit used, after the commit. */
export type Observer = (state: QueueState) => void;

/** What the commits of one process share. */
export interface CommitContext
  extends Pick<SettingsHost, "catalogs" | "clock" | "enginePool" | "log" | "notices" | "processId"> {
  hooks: CommitHooks[];
  /** A plan is given these two and does not import them, since they use transitions that import the plan. */
  adoptSettings(plan: Plan, queue: QueuePlan): void;
  takeInArrivals(plan: Plan, queue: QueuePlan): void;
  observers: Observer[];
  claimants: Map<number, Claimant>;
  /** Each queue's state as this process last saw it. It is a guess, which the write's guard checks. */
  cache: LRUCache<number, StoredState>;
  ownWrites: OwnWrites;
  /** Queues that another process changed lately. They are locked first, and not guessed at. */
  contended: RecentQueues;
  /** Queues that had arrival rows lately. A plan reads those first, and does not guess that there are none. */
  receiving: RecentQueues;
  /**
   * Queues that had a repeated idempotency key lately. A plan reads their keys, and does not guess that they are new.
   */
  repeating: RecentQueues;
  /**
   * `streamingTo` has the queues for which this process has lately written an arrival row of several puts, and
   * `streamingFrom` those for which it has taken one in.
   */
  streamingTo: RecentQueues;
  streamingFrom: RecentQueues;
}

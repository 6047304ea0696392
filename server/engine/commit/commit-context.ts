import type { SettingsHost } from "../../catalog/change-settings.ts";
import type { QueueState } from "../messages/queue-state.ts";
import type { Claimant, CommitHooks } from "./hooks.ts";
import type { OwnWrites } from "./own-writes.ts";
import type { StoredState } from "./stored-state.ts";

/** Told of each state that a commit used, after the commit. */
export type Observer = (state: QueueState) => void;

/** What the commits of one process share. */
export interface CommitContext extends Pick<SettingsHost, "catalogs" | "clock" | "enginePool" | "log"> {
  hooks: CommitHooks[];
  observers: Observer[];
  claimants: Map<number, Claimant>;
  /** Each queue's state as this process last saw it. It is a guess, which the write's guard checks. */
  cache: Map<number, StoredState>;
  ownWrites: OwnWrites;
  /** Queues that another process changed lately, and until when they are locked first rather than guessed at. */
  contended: Map<number, number>;
}

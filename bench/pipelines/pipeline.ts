import type { Target } from "../load/generator.ts";
import type { Ledger } from "../load/ledger.ts";

/** What happens to a message once it is put. */
export type Mode =
  /** Webhooks are called side by side. */
  | "deliver"
  /** One at a time, with a commit after each. */
  | "serialized"
  /** It is kept for a later `deliver`, with no worker running. */
  | "hold"
  /** It waits for a receive. */
  | "readers"
  /** Each of ten endpoints has a stored copy of its own, which no other endpoint holds up. */
  | "copies"
  /** It is stored once, and is done when its calls to ten endpoints are. */
  | "calls"
  /** A webhook carries up to 100 messages. */
  | "batched"
  /** It goes to one of a thousand slow HTTPS endpoints, some of which are down. */
  | "internet";

export interface Processes {
  front: number[];
  store: number[];
}

/** A queue whose messages are each expected somewhere, and the processes that carry them. */
export interface Route extends Target {
  ledger: Ledger;
  processes: Processes;
}

export interface Pipeline {
  versions: string[];
  use(mode: Mode): Promise<Route>;
}

/** A broker or database that the benchmark has started. */
export interface Store {
  url: string;
  pid: number;
  version: string;
}

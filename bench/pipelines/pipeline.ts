import type { Target } from "../load/generator.ts";
import type { Ledger } from "../load/ledger.ts";

/**
 * What happens to a message once it is put: `deliver` calls webhooks side by side, `serialized` one at a time with a
 * commit after each, `hold` keeps it for a later `deliver` with no worker running, and `readers` waits for a receive.
 */
export type Mode = "deliver" | "serialized" | "hold" | "readers";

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

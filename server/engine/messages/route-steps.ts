import type { Outcome } from "./acknowledgements.ts";

/** What became of a message on the manager that it arrived at. */
export type HopOutcome = "delivered" | "passedOn" | "deadLettered" | "discarded";

/** A message left or reached a manager. A departure with `hops` n is answered by an arrival with n + 1. */
export interface Sighting {
  event: "sent" | "received";
  manager: string;
  nextManager: string | null;
  hops: number;
  /** QUEUE@MANAGER, as that manager understood it. */
  targetQueue: string;
  /** By that manager's clock. */
  at: number;
  outcome?: HopOutcome;
}

/** How a channel brought a message from another tenant. It is stored with the message, which saves a history row. */
export interface Crossing {
  channel: number;
  fromManager: string;
  hops: number;
  at: number;
  targetQueue: string;
  outcome: HopOutcome;
  /** The managers at which the message left tenants before `fromManager`. Its history in those cannot be read here. */
  path?: string[];
}

/** Why an acknowledgement was not made here. */
export type Unacknowledged = "notAsked" | "inDoubt" | "earlierRelease" | "notListed";

export type RouteStep =
  | { type: "transferred"; channel: number; toManager: string; targetQueue: string; hops: number; at: number }
  | ({ type: "transferredIn" } & Omit<Crossing, "path" | "at">)
  /** `from` is the manager that made an acknowledgement, if it came back from another tenant. */
  | { type: "reported"; child: string; conflict?: boolean; outcome?: Outcome; from?: string }
  | { type: "notAcknowledged"; cause: Unacknowledged; kind?: Outcome["kind"]; manager?: string }
  /** A report came back from another tenant. */
  | { type: "reportReceived"; child: string; sighting: Sighting };

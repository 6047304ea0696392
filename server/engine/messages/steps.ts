import type { Copying, DeadLetterReason, Failure } from "./delivery-data.ts";
import type { RouteStep } from "./route-steps.ts";
import type { TriggeringStep } from "./triggering-steps.ts";

/** A rule's id, its version, and MATCHED, ERRED or the number of the first condition that did not hold. */
export type StoredVerdict = [rule: number, version: number, result: number];
export const MATCHED = -1;
export const ERRED = -2;

interface ActionRef {
  trigger: number;
  rule: number;
}

export interface AttemptStep {
  type: "attempt";
  trigger?: number;
  rule?: number;
  version?: number;
  endpoint: number;
  number: number;
  webhookId: string;
  delivered: boolean;
  at: number;
  ms: number;
  url: string;
  /** Left out if it is POST. */
  method?: string;
  status?: number;
  cause?: string;
  detail?: string;
  response?: string;
  responseHeaders?: Record<string, string>;
  retryAt?: number;
  /** The `webhook-id` and size of the batch that it went in. `webhookId` is then its item's id. */
  batch?: { id: string; size: number };
  /** The batch was then split, so this failure cost no retry. */
  split?: boolean;
}

/** A topic has copied a message for its subscriptions. What became of each copy is in rows of its own. */
export interface PublishedStep extends Omit<Copying, "after"> {
  type: "published";
  /** The id of the customer that it was for, or of the topic if it was for all customers. */
  audience?: number;
  /** How many of the topic's subscriptions were another customer's, or did not want its label. */
  others?: number;
}

/** One thing that happened to a message in a queue, as stored. Objects are named by id; the timeline words it. */
export type Step =
  /** Every arrival but the first. */
  | {
      type: "arrived";
      cause: "forward" | "reply" | "journal" | "deadLetter" | "redrive" | "channel" | "subscription";
      from?: number;
      via?: number[];
    }
  /** The explanation is worked out when someone looks; the counters that the rules saw are kept for it. */
  | {
      type: "evaluated";
      trigger: number;
      at: number;
      verdicts: StoredVerdict[];
      arrivedAt: number;
      backoutCount?: number;
      hops?: number;
    }
  | AttemptStep
  | ({
      type: "waiting";
      endpoint: number;
      cause: "paused" | "breaker" | "limit" | "batch";
      detail?: string;
    } & Partial<ActionRef>)
  /** An action put the message itself, or `child` made from it, on a queue. */
  | ({
      type: "sent";
      as: "forward" | "reply" | "command" | "replay" | "subscription";
      to: number;
      child?: string;
    } & Partial<ActionRef>)
  | ({ type: "actionFailed"; detail: string; retryAt?: number } & ActionRef)
  /** The worker that held the queue was lost, and may have made calls that have no step. */
  | { type: "takenOver"; at: number }
  | { type: "unmatched" }
  | PublishedStep
  | { type: "received"; by: string; address?: string; until: number }
  | {
      type: "backedOut";
      cause: "released" | "leaseExpired" | "rolledBack";
      backoutCount: number;
      until?: number;
      detail?: string;
    }
  | { type: "retryRequested" | "skipped" | "purged" | "erased"; by: string }
  | { type: "redriven"; by: string; to: number }
  | { type: "consumed"; by: "reader" | "trigger" | "monitor" | "channel" | "subscription" | "alias" }
  | {
      type: "discarded";
      cause: "unmatched" | "probe" | "withdrawn" | "unsubscribed" | "unwanted" | "outlived" | "tooOld";
    }
  /** A command has failed. The failure passes to the message that the command was run for. */
  | ({ type: "discarded"; cause: "failed" } & Failure)
  | { type: "deadLettered"; reason: DeadLetterReason; detail: string; to: number; copy?: boolean }
  | { type: "stuck"; reason: DeadLetterReason; detail: string }
  | TriggeringStep
  | RouteStep;

/**
 * Takes out whatever can quote the message: answers, errors, output, and a URL's path, which a template may have built.
 */
export function scrubStep<S extends Step>(step: S): S {
  const kept = Object.entries(step).flatMap(([field, value]) => {
    if (field === "response" || field === "responseHeaders") return [];
    if (field === "output") return [[field, ""]];
    if (field === "url") return [[field, URL.parse(String(value))?.origin ?? ""]];
    return [[field, field === "detail" && value ? "Not kept." : value]];
  });
  return Object.fromEntries(kept) as S;
}

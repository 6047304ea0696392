import type { QueueState } from "../../engine/messages/queue-state.ts";
import { slot } from "../../engine/messages/slot.ts";
import type { Channel } from "./find-channels.ts";

/** What either end keeps in the channel's own state row. */
export interface Run {
  /** A channel that is made again keeps its row, and starts afresh. */
  createdVersion: number;
  mode: "inactive" | "starting" | "running" | "retrying" | "stopped";
  since: number;
  /** Since the last success or start. */
  failures: number;
  retryAt?: number;
  error?: string;
  /** It stopped because its retries ran out. */
  gaveUp?: boolean;
  /** The manager at the other end. */
  peer?: string;
  transferredAt?: number;
  messages: number;
}

export const runSlot = slot<Run>("channel");

export function runOf(state: QueueState | undefined, { createdVersion, updatedAt }: Channel): Run {
  const run = state && runSlot.get(state);
  if (run?.createdVersion === createdVersion) return run;
  return { createdVersion, mode: "inactive", since: updatedAt, failures: 0, messages: 0 };
}

export function isActive({ mode }: Run): boolean {
  return mode !== "inactive" && mode !== "stopped";
}

/** The first and the last of consecutive sequence numbers. */
export type Span = [from: number, to: number];

/**
 * The numbering of a transmission queue's messages. It is kept with the queue, not the channel, so that a batch in
 * doubt is settled by whichever sender serves the queue next.
 */
export interface Stream {
  /** Random, so that no other sender can disturb what the receiver remembers of it. */
  id: string;
  /** The sender that has the queue, or last had it. */
  channel: number;
  /** The highest number given out. */
  numbered: number;
  /** Where the numbered messages are that no receiver has confirmed, by batch, oldest first. */
  inDoubt: { last: number; spans: Span[] }[];
  /** The identity of the receiver that they were numbered for. */
  receiver?: string;
}

export const streamSlot = slot<Stream>("stream");

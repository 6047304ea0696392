import type { BatchSettings } from "../../catalog/settings/batch.ts";
import type { Endpoint } from "../../catalog/webhook-of.ts";
import type { DeliveryKey } from "../../engine/messages/delivery.ts";
import type { Attempt, Outcome } from "../webhooks/outcome.ts";
import type { BatchFormat, EncodedItem } from "./batch-body.ts";

/** What all the items of a batch have in common. */
export interface Destination {
  endpoint: Endpoint;
  settings: BatchSettings;
  format: BatchFormat;
  path: string | undefined;
  headers: Record<string, string> | undefined;
  /** Whether the batch's rule or subscription has changed since this was made. */
  isOutdated(): boolean;
  /** Whether the lane is still bringing messages that are ready, some of which may be for this batch. */
  moreComing(): boolean;
}

/** What is kept in memory of a message while it waits in the database for its batch. */
export interface Place {
  delivery: DeliveryKey;
  bytes: number;
  /** When the message has waited long enough. */
  dueAt: number;
  /** When its batch is to be sent. That is before `dueAt` if another of the batch's messages is due sooner. */
  until: number;
  /** The message is to go back to the lane now, and not wait for `until`. */
  recalled: boolean;
}

export type ItemOutcome = (Outcome | { kind: "gathering"; place: Place }) & {
  /** For a failure: this item was the cause, so it is retried in a batch of its own. */
  alone?: boolean;
  /** For a failure: the retry's jitter. Items that shared the call get the same, so that they are retried together. */
  jitter?: number;
};

/** One message on its way in a batch. */
export interface Item extends EncodedItem {
  /** The `webhook-id` that the message would have if it were sent outside a batch. */
  id: string;
  messageId: string;
  delivery: DeliveryKey;
  dueAt: number;
  /** The message was parked, and the endpoint has reserved room for it. */
  resumed: boolean;
  /** The item has failed in a batch of one before. */
  alone: boolean;
  hasFailed: boolean;
  /** One more failure would use up its retries. */
  lastTry: boolean;
  /** Failed calls that the item was part of. They cost it no retry, because the batch was then split. */
  splitCalls: Attempt[];
  abandoned(): boolean;
  /** One of these two is called, once. */
  settle(outcome: ItemOutcome): void;
  reject(error: unknown): void;
}

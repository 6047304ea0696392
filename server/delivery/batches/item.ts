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
  /** Whether its rule or subscription has changed since. */
  isOutdated(): boolean;
  /** Whether the lane is still bringing messages that are ready, some of which may be for this batch. */
  moreComing(): boolean;
}

/** The place in a batch of a message that waits for it in the database. */
export interface Place {
  delivery: DeliveryKey;
  bytes: number;
  /** When the message has waited long enough. */
  dueAt: number;
  /** When its batch is to go, which an earlier message may decide. */
  until: number;
  /** The batch wants it back now. */
  recalled: boolean;
}

export type ItemOutcome = (Outcome | { kind: "gathering"; place: Place }) & {
  /** Of a failure: it was the item's own, so its retries go alone. */
  alone?: boolean;
  /** Of a failure: the same for all that shared the call, so that they are tried again together. */
  jitter?: number;
};

/** One message on its way in a batch. */
export interface Item extends EncodedItem {
  /** The `webhook-id` that it would have by itself. */
  id: string;
  messageId: string;
  delivery: DeliveryKey;
  dueAt: number;
  /** It was parked, and its endpoint expects it. */
  resumed: boolean;
  /** It has failed by itself before. */
  alone: boolean;
  hasFailed: boolean;
  /** One more failure would use up its retries. */
  lastTry: boolean;
  /** The failed calls that it shared, and that cost it no retry because the batch was then split. */
  splitCalls: Attempt[];
  abandoned(): boolean;
  /** One of these two is called, once. */
  settle(outcome: ItemOutcome): void;
  reject(error: unknown): void;
}

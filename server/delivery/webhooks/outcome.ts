import type { Method } from "../../catalog/settings/endpoint.ts";
import type { Endpoint } from "../../catalog/webhook-of.ts";
import type { OutboundResponse } from "../../platform/outbound/exchange.ts";
import type { FailureCause } from "../../platform/outbound/transport-failure.ts";

export interface WebhookCall {
  endpoint: Endpoint;
  webhookId: string;
  messageId: string;
  /** Already escaped. It is appended to the URL, and may hold a query. */
  path?: string;
  /** The content type and the message's properties, with lower-case names and valid values. */
  headers: Record<string, string>;
  body: Buffer;
  /** The delivery was parked, and has been released because the endpoint reserved room for it. */
  resumed: boolean;
  /** For a batch: how many messages it has, and the most that it may have. `messageId` is then the first message's. */
  batch?: { size: number; max: number };
  /** The batch may hold an item that the receiver fails on, so a 500 is no sign of an outage. */
  suspect?: boolean;
  wantResponse: boolean;
  abandoned(): boolean;
}

/** What came of a request, which also fails if there is no access token or the client certificate has expired. */
export type Exchanged =
  | (OutboundResponse & { detail?: string })
  | { kind: "failed"; cause: FailureCause | "token" | "certificate"; detail: string };

/** What history keeps of one call. */
export interface Attempt {
  at: number;
  ms: number;
  status?: number;
  cause?: string;
  detail?: string;
  /** The start of the answer's body, with the endpoint's secrets blanked. */
  response?: string;
  /** Kept only for a failed call. */
  responseHeaders?: Record<string, string>;
  /** Without credentials or query. */
  url: string;
  /** Left out if it is POST. */
  method?: Method;
  /** The `webhook-id` of a batch, and how many items it had. */
  batch?: { id: string; size: number };
  /** The batch was then split, so this failure cost no retry. */
  split?: boolean;
}

export type WaitCause = "paused" | "breaker" | "limit";

export type CallResult =
  | { kind: "delivered"; attempt: Attempt; response?: { contentType: string; body: Buffer } }
  | { kind: "failed"; attempt: Attempt; retryAfterMs?: number };

/** Waiting costs no attempt, even where a call was made to find out. */
export type Outcome = CallResult | { kind: "waiting"; cause: WaitCause; attempt?: Attempt } | { kind: "abandoned" };

import type { QueueName } from "../../identity/tenants/grants.ts";
import type { ErrorCode } from "../../platform/errors.ts";

export const HOUR_MS = 3_600_000;
export const KEPT_MS = 7 * 24 * HOUR_MS;
export const BODY_START_BYTES = 4096;
/** A larger request cannot be checked again. */
export const MAX_WHOLE_BYTES = 2 ** 20;
/** What one tenant can have in the database. */
export const TENANT_LIMITS = { requests: 2000, wholeBytes: 32 * 2 ** 20, tallies: 2000 };
/** In place of an object's id: the whole tenant in a tally, and no object in a request. */
export const NO_OBJECT = 0;

export const REFUSAL_KINDS = ["put", "batch", "source", "sqs"] as const;

/** A source's request as it came, for a second check of its signature. */
export interface WholeRequest {
  /** The headers and the query, encrypted, since they hold the signature. */
  sealed: string;
  body: Buffer;
  coded?: Buffer;
}

/** What is kept only of the requests in the sample. */
export interface Content {
  label?: string;
  correlationId?: string;
  group?: string;
  size?: number;
  /** It may be set a moment later, if the request was refused before its body had come. */
  bodyStart?: string;
  whole?: WholeRequest;
}

export interface Refused {
  tenantId: number;
  kind: (typeof REFUSAL_KINDS)[number];
  sender: { type: "token" | "user" | "source"; id: string; name: string };
  address: string | undefined;
  /** The source that was called, or the queue that a put named. */
  objectId: number;
  queue: QueueName | undefined;
  /** Where an alias or a remote queue led. */
  leadsTo?: QueueName;
  code: ErrorCode;
  cause: string;
  /** Called only for a request in the sample, so that the rest of a flood costs no more than counting. */
  content(): Content;
}

/** Cuts a sender's text to a length, and makes it text that PostgreSQL can store. */
export function storable(text: string | undefined, length: number): string | undefined {
  return text?.slice(0, length).toWellFormed().replaceAll("\0", "\ufffd");
}

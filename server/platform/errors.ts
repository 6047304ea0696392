import { type ZodError, z } from "zod";
import { FileError } from "../../common/file-error.ts";
import { describeFault, faultsOf, wordingOf } from "../../common/input-wording.ts";
import { didYouMean } from "./near-names.ts";

// For every schema in the process, so that no route, form or file can show Zod's own wording.
z.config({ customError: (issue) => wordingOf(issue, didYouMean) });

/** Every code that a caller can see, with its HTTP status. Codes are part of the public interface. */
export const errorStatus = {
  invalid_request: 400,
  invalid_json: 400,
  invalid_expression: 400,
  invalid_signature: 401,
  unauthenticated: 401,
  forbidden: 403,
  tenant_suspended: 403,
  not_found: 404,
  conflict: 409,
  in_use: 409,
  idempotency_conflict: 409,
  stale_receipt: 409,
  put_inhibited: 409,
  receive_inhibited: 409,
  no_route: 409,
  precondition_failed: 412,
  too_large: 413,
  unsupported_media_type: 415,
  invalid_reference: 422,
  queue_full: 429,
  rate_limited: 429,
  quota_exceeded: 429,
  headers_too_large: 431,
  internal: 500,
  overloaded: 503,
  unavailable: 503,
} as const;

export type ErrorCode = keyof typeof errorStatus;

export interface ErrorDetails {
  /** The input at fault, as a dotted path such as `conditions.0`. */
  field?: string;
  /** Where in that input's text the fault is, counted from 0. */
  offset?: number;
  retryAfterSeconds?: number;
  /** The receipts that were refused. */
  stale?: string[];
}

/** A refusal whose message is written for the caller. Any other exception is a fault, and its text is masked. */
export class Refusal extends Error {
  readonly code: ErrorCode;
  readonly details: ErrorDetails;

  constructor(code: ErrorCode, message: string, details: ErrorDetails = {}) {
    // Nobody reads a refusal's stack, and taking one is the largest cost of refusing a request.
    const { stackTraceLimit } = Error;
    Error.stackTraceLimit = 0;
    super(message);
    Error.stackTraceLimit = stackTraceLimit;
    this.name = "Refusal";
    this.code = code;
    this.details = details;
  }
}

export function invalidField(field: string, message: string): Refusal {
  return new Refusal("invalid_request", `${field}: ${message}`, { field });
}

export function invalidInput(error: ZodError): Refusal {
  const faults = faultsOf(error).slice(0, 5);
  const field = faults[0]?.path.join(".");
  return new Refusal("invalid_request", faults.map(describeFault).join("; "), field ? { field } : {});
}

/** Reads a file that a caller sent. What is wrong with it becomes a refusal. */
export function readingFile<T>(read: () => T): T {
  try {
    return read();
  } catch (error) {
    throw error instanceof FileError ? new Refusal("invalid_request", error.message) : error;
  }
}

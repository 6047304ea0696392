import { INVALID_TOKEN } from "../../identity/tenants/token-cache.ts";
import type { ErrorCode } from "../../platform/errors.ts";
import { type Problem, problemOf } from "../api/problem.ts";
import { type ErrorForm, NO_SUCH_QUEUE, SQS_ERRORS, SqsError, type SqsErrorName } from "./sqs-error.ts";

/** An error as SQS's clients are told of it. */
export interface ErrorAnswer {
  status: number;
  /** `__type` in the JSON protocol. */
  type: string;
  /** In the Query protocol, and in a batch's failed entry. */
  code: string;
  fault: "Sender" | "Receiver";
  message: string;
}

/** AWS's clients retry RequestThrottled and any 5xx, and nothing else here. */
const NEAREST: Record<ErrorCode, SqsErrorName> = {
  invalid_request: "InvalidParameterValue",
  invalid_json: "MalformedInput",
  invalid_expression: "InvalidParameterValue",
  invalid_signature: "SignatureDoesNotMatch",
  unauthenticated: "InvalidClientTokenId",
  forbidden: "AccessDenied",
  tenant_suspended: "AccessDenied",
  not_found: "QueueDoesNotExist",
  conflict: "InvalidParameterValue",
  in_use: "UnsupportedOperation",
  idempotency_conflict: "InvalidParameterValue",
  stale_receipt: "ReceiptHandleIsInvalid",
  put_inhibited: "UnsupportedOperation",
  receive_inhibited: "UnsupportedOperation",
  no_route: "UnsupportedOperation",
  precondition_failed: "RequestThrottled",
  too_large: "InvalidParameterValue",
  unsupported_media_type: "MalformedInput",
  invalid_reference: "InvalidParameterValue",
  queue_full: "RequestThrottled",
  rate_limited: "RequestThrottled",
  quota_exceeded: "RequestThrottled",
  headers_too_large: "InvalidParameterValue",
  internal: "InternalFailure",
  overloaded: "ServiceUnavailable",
  unavailable: "ServiceUnavailable",
};

/** The longest that AWS's clients wait before a retry. */
const LONGEST_BACKOFF_SECONDS = 20;

export const INVALID_KEY = "The security token included in the request is invalid.";

function nearestName({ code, retryAfterSeconds = 0 }: Problem): SqsErrorName {
  // A quota of objects lasts until somebody deletes one, so a client's retries would be in vain.
  return code === "quota_exceeded" && retryAfterSeconds > LONGEST_BACKOFF_SECONDS ? "OverLimit" : NEAREST[code];
}

function wordsOf({ code, detail }: Problem): string {
  if (detail === INVALID_TOKEN) return `${INVALID_KEY} The access key has been revoked.`;
  return code === "not_found" ? NO_SUCH_QUEUE : detail;
}

export function describeError(error: unknown, problem: Problem = problemOf(error)): ErrorAnswer {
  const named = error instanceof SqsError;
  const name = named ? error.sqsName : nearestName(problem);
  const { status, code = name, shared }: ErrorForm = SQS_ERRORS[name];
  return {
    status,
    type: shared ? `com.amazon.coral.service#${shared}` : `com.amazonaws.sqs#${name}`,
    code,
    fault: status < 500 ? "Sender" : "Receiver",
    message: named ? problem.detail : wordsOf(problem),
  };
}

import { type ErrorCode, Refusal } from "../../platform/errors.ts";

/** A refusal that was written for a customer. Any other can name the tenant's objects, and is never passed on. */
export class PortalRefusal extends Refusal {}

export function invalidField(field: string, message: string): PortalRefusal {
  return new PortalRefusal("invalid_request", `${field}: ${message}`, { field });
}

/** The same whatever ended it, so that it says nothing of the tenant. */
export function linkEnded(): PortalRefusal {
  return new PortalRefusal("unauthenticated", "This link has expired or is not valid. Get a new one.");
}

const BUSY = "The service is busy. Try again in a moment.";

const WORDING: Partial<Record<ErrorCode, string>> = {
  invalid_request: "The request is not valid.",
  not_found: "It was not found. It may have been deleted, or be too old to be kept.",
  precondition_failed: "The endpoint has changed since you read it, so nothing was done. Look at it again first.",
  quota_exceeded: "There is no room for this at present. Contact support.",
  queue_full: "Too many events are waiting for this endpoint already. Try again when they have been sent.",
  put_inhibited: "Sending is switched off for now. Try again later.",
  rate_limited: BUSY,
  overloaded: BUSY,
  unavailable: BUSY,
};

/** What a customer is told of a refusal: its code, in words that name nothing. */
export function forCustomers(refusal: Refusal): PortalRefusal {
  if (refusal instanceof PortalRefusal) return refusal;
  const { code, details } = refusal;
  if (code === "unauthenticated" || code === "tenant_suspended") return linkEnded();
  const message = WORDING[code] ?? "That cannot be done at present. If it goes on, contact support.";
  return new PortalRefusal(code, message, { retryAfterSeconds: details.retryAfterSeconds });
}

/** For an operation whose conflicts name nothing, and tell the customer what to do. */
export function passOnConflict(error: unknown): never {
  throw error instanceof Refusal && error.code === "conflict" ? new PortalRefusal("conflict", error.message) : error;
}

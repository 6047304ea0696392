import { SignalboxError } from "../../client/index.ts";

export type Verdict = "setAside" | "split" | "wait";

/**
 * The codes for which sending the same row again would get the same answer, until someone changes the row or the
 * tenant's settings.
 */
const FOR_GOOD = ["invalid_request", "invalid_json", "too_large", "idempotency_conflict", "not_found", "no_route"];
/** The codes for which a smaller batch may get through. */
const OF_SIZE = ["queue_full", "quota_exceeded", "internal"];

/** What to do about a batch of `count` rows that was not put. A batch is split until the row at fault is alone. */
export function judgeRefusal({ code, status, problem: { field } }: SignalboxError, count: number): Verdict {
  if (!FOR_GOOD.includes(code) && field !== "replyTo")
    return count > 1 && (OF_SIZE.includes(code) || status === 413) ? "split" : "wait";
  const ofDestination = field ? field === "name" || field === "manager" : code === "not_found" || code === "no_route";
  return ofDestination || count === 1 ? "setAside" : "split";
}

/** The cause, without the row's place in its batch. */
export function causeOf({ message }: Error): string {
  return message.replaceAll(/\bmessages(\.\d+|\[\d+\])(\.|: )/g, "").replaceAll("\0", "");
}

/** Waiting cannot help with a bad token, since the relay reads its token only when it starts. */
export function isBadToken(error: unknown): boolean {
  return error instanceof SignalboxError && error.code === "unauthenticated";
}

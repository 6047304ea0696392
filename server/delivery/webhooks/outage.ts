import type { Attempt, CallResult } from "./outcome.ts";
import { MAX_RETRY_AFTER_MS } from "./retry-delay.ts";

/** A 5xx may be one message's own fault, so it takes several messages to show that the receiver is down. */
export const FAILING_MESSAGES = 5;
/**
 * A missing answer is seldom a message's fault, so this many for one message show an outage too. With the default
 * retries, the third call comes after 35 s.
 */
const UNANSWERED_CALLS = 3;

/** Whether the receiver may be down. Any other answer, even a refusal, shows that it is up. */
export function showsOutage({ status }: Attempt): boolean {
  return status === undefined || status >= 500;
}

/** The statuses that receivers, and the proxies and firewalls before them, give for a body that they cannot take. */
const CONTENT_STATUSES = new Set([400, 403, 409, 413, 415, 422, 500]);

/** Whether a call with another body might well have succeeded. */
export function mayBlameContent({ status = 0 }: Attempt): boolean {
  return CONTENT_STATUSES.has(status);
}

/** How long the receiver has asked all its callers to wait, if it has. It is 0 if it has not said how long. */
export function requestedWaitMs(result: CallResult): number | undefined {
  if (result.kind === "delivered") return undefined;
  const { attempt, retryAfterMs } = result;
  const asks = attempt.status === 429 || (attempt.status === 503 && retryAfterMs !== undefined);
  return asks ? Math.min(retryAfterMs ?? 0, MAX_RETRY_AFTER_MS) : undefined;
}

/** The failures that one process has met at an endpoint since it was last seen to be up. */
export class FailureStreak {
  /** For each message that has failed, how many of its calls had no answer. */
  readonly #unanswered = new Map<string, number>();

  /** Says whether the failures now show an outage. */
  add(messageId: string, { status }: Attempt): boolean {
    const unanswered = (this.#unanswered.get(messageId) ?? 0) + (status === undefined ? 1 : 0);
    this.#unanswered.set(messageId, unanswered);
    return this.#unanswered.size >= FAILING_MESSAGES || unanswered >= UNANSWERED_CALLS;
  }

  get empty(): boolean {
    return this.#unanswered.size === 0;
  }

  clear(): void {
    if (this.#unanswered.size > 0) this.#unanswered.clear();
  }
}

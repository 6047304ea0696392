import { hash } from "node:crypto";
import { z } from "zod";
import { type ActionProgress, BUILT_IN, type DeadLetter } from "../../engine/messages/delivery-data.ts";
import { splitReason } from "../../engine/messages/release-reason.ts";

export const CauseId = z.string().regex(/^cause_[0-9a-f]{16}$/, "must be a cause from GET /v1/dead-letters");

/** The part of a dead letter that says why it is one. */
export interface Symptoms extends Pick<DeadLetter, "reason" | "detail" | "queueId" | "destination" | "subscription"> {
  actions?: Pick<ActionProgress, "rule" | "version" | "status" | "endpoint" | "failure">[];
}

interface FailedAction {
  /** Absent where Signalbox itself called a process's endpoint. */
  rule?: number;
  endpoint?: number;
  detail?: string;
}

const NAMED_SUBSCRIPTION = 'subscription "[^"]*"';

/**
 * Takes the subscription's name out of a detail, so that thousands of subscriptions that fail in one way share one
 * cause.
 */
export function withoutSubscriptionName(detail: string): string {
  return detail.replace(new RegExp(NAMED_SUBSCRIPTION), "subscription");
}

/** SQL for what tells apart the causes of copies' dead letters from one topic, as `causeOf` does. */
export function symptomOfCopy(letter: string): string {
  return `(${letter}->>'reason') || case when ${letter}->>'reason' = 'ruleError' then ''
    else regexp_replace(${letter}->>'detail', '${NAMED_SUBSCRIPTION}', 'subscription') end`;
}

/**
 * The part of a failure's detail by which dead letters are grouped. A rule's error and a reader's reason are left out:
 * they can quote the message, which would give each message a cause of its own.
 */
function groupingDetail(failure: Pick<DeadLetter, "reason" | "detail"> | undefined): string | undefined {
  if (failure?.reason === "backout") return splitReason(failure.detail)[0];
  return failure?.reason === "ruleError" ? undefined : failure?.detail;
}

/** Those that failed for good, and those that were failing at an endpoint when the message was given up. */
export function failedActions({ actions = [], subscription }: Symptoms): FailedAction[] {
  if (subscription !== undefined) return [];
  return actions
    .filter(({ status, endpoint }) => status === "failed" || (status !== "done" && endpoint !== undefined))
    .map(({ rule, version, endpoint, failure }) => ({
      rule: version === BUILT_IN ? undefined : rule,
      endpoint,
      detail: groupingDetail(failure),
    }));
}

/** The same for dead letters that failed in the same way: one queue, reason, answer, and set of rules and endpoints. A copy's subscription makes no difference. */
export function causeOf(letter: Symptoms): string {
  const { queueId, reason, destination } = letter;
  const told = groupingDetail(letter);
  const detail = told && letter.subscription !== undefined ? withoutSubscriptionName(told) : told;
  const parts = [queueId, reason, detail, destination?.name, destination?.manager, failedActions(letter)];
  return `cause_${hash("sha256", JSON.stringify(parts)).slice(0, 16)}`;
}

import { z } from "zod";
import { AcknowledgementKind } from "../../catalog/settings/message-options.ts";
import type { QueueName } from "../../identity/tenants/grants.ts";
import type { DeadLetterReason } from "./delivery-data.ts";

/**
 * The acknowledgements that a message's sender is still owed. Only one delivery holds them at a time: they go with the
 * message over channels, and no message that is made from it inherits them. So each is sent once, and none causes
 * another.
 */
export interface Owed {
  kinds: AcknowledgementKind[];
  to: QueueName;
  /** The message's id as its sender knows it, if the message has a different id here. */
  originId?: string;
  /** For a message from another tenant: the proofs that its acknowledgements must carry to be accepted there. */
  tickets?: string[];
}

/** Why a message left its queue without being delivered. */
export const FailureReason = z.enum([
  ...(["retriesExhausted", "ruleError", "backout", "unmatched", "loop", "undeliverable", "skipped"] as const),
  ...(["purged", "erased", "moved", "intercepted"] as const),
]);
export type FailureReason = z.infer<typeof FailureReason>;

/** What became of a message, in the words of its acknowledgement. */
export interface Outcome {
  kind: AcknowledgementKind;
  reason?: FailureReason;
}

/** The kinds that were asked for, without repeats, in the order in which they can happen. */
export function distinctKinds(asked: readonly string[]): AcknowledgementKind[] {
  return AcknowledgementKind.options.filter((kind) => asked.includes(kind));
}

export function outcomeOfLetter(reason: DeadLetterReason): Outcome {
  return reason === "expired" ? { kind: "expiry" } : { kind: "failure", reason };
}

/** The acknowledgements that are still owed once those in `happened` have been dealt with. */
export function owedAfter(owed: Owed | undefined, ...happened: AcknowledgementKind[]): Owed | undefined {
  const kinds = owed?.kinds.filter((kind) => !happened.includes(kind)) ?? [];
  return owed && kinds.length > 0 ? { ...owed, kinds } : undefined;
}

/** Whether a delivery has reached the queue or topic that it was sent to, and so has made its `arrival`. */
export function isAtDestination(data: { destination?: QueueName; topicString?: string }): boolean {
  return !data.destination && !data.topicString;
}

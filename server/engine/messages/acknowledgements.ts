import { z } from "zod";
import { AcknowledgementKind } from "../../catalog/settings/message-options.ts";
import type { QueueName } from "../../identity/tenants/grants.ts";
import type { DeadLetterReason } from "./delivery-data.ts";

/**
 * The acknowledgements that a message's sender is still owed. Only one delivery has them at a time: they go with the
 * message over channels, and nothing that is made from it inherits them. So each is made once, and none makes another.
 */
export interface Owed {
  kinds: AcknowledgementKind[];
  to: QueueName;
  /** The id that its sender knows, if it has another here. */
  originId?: string;
  /** Of a message from another tenant: what its acknowledgements must bring back. */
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

/** Each once, in the order in which they can happen. */
export function distinctKinds(asked: readonly string[]): AcknowledgementKind[] {
  return AcknowledgementKind.options.filter((kind) => asked.includes(kind));
}

export function outcomeOfLetter(reason: DeadLetterReason): Outcome {
  return reason === "expired" ? { kind: "expiry" } : { kind: "failure", reason };
}

/** What is left once these have happened. */
export function owedAfter(owed: Owed | undefined, ...happened: AcknowledgementKind[]): Owed | undefined {
  const kinds = owed?.kinds.filter((kind) => !happened.includes(kind)) ?? [];
  return owed && kinds.length > 0 ? { ...owed, kinds } : undefined;
}

/** Whether a delivery has reached the queue or topic that it was sent to, and so has made its `arrival`. */
export function isAtDestination(data: { destination?: QueueName; topicString?: string }): boolean {
  return !data.destination && !data.topicString;
}

import type { FailureReason, Outcome } from "../../engine/messages/acknowledgements.ts";
import { type MessageProperties, publicId } from "../../engine/messages/message.ts";
import type { RouteStep } from "../../engine/messages/route-steps.ts";
import { listed } from "../causes/wording.ts";
import type { Happening } from "./timeline-event.ts";

type StepOf<Type> = Extract<RouteStep, { type: Type }>;

const REASONS: Record<FailureReason, string> = {
  retriesExhausted: "its retries were used up",
  ruleError: "a rule failed on it",
  backout: "it was backed out too often",
  unmatched: "no rule or subscription wanted it",
  loop: "it was in a loop",
  undeliverable: "it could not be put where it was to go",
  skipped: "it was skipped",
  purged: "it was purged",
  erased: "it was erased",
  moved: "it was moved to another queue",
  intercepted: "it was taken from a transmission queue",
};

export function describeAsking({ acknowledge, replyTo }: MessageProperties): string | undefined {
  return acknowledge && replyTo && `Its sender asked to hear of its ${listed(acknowledge)} on "${replyTo}".`;
}

export function describeAcknowledgement({ child, from }: StepOf<"reported">, { kind, reason }: Outcome): Happening {
  const what = from ? `The manager "${from}" acknowledged its ${kind}` : `Its ${kind} was acknowledged`;
  return {
    ...{ type: "reported", childId: publicId(child), conflict: false, acknowledgement: kind, reason, onManager: from },
    summary: `${what}${reason ? `: ${REASONS[reason]}` : ""}.`,
  };
}

export function describeUnacknowledged({ type, cause, kind, manager }: StepOf<"notAcknowledged">): Happening {
  const detail = {
    notAsked: `its sender did not ask to hear of its ${kind}, or has heard of one already`,
    inDoubt: "it was removed in the middle of a transfer. If it had arrived, its receiver acknowledges it",
    earlierRelease: `the manager "${manager}" runs an earlier release, which makes no acknowledgements`,
    notListed: `the channel's credential on the manager "${manager}" does not list its reply queue`,
  }[cause];
  return { type, cause, detail, summary: `Not acknowledged, because ${detail}.` };
}

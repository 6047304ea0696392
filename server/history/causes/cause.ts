import { z } from "zod";
import { Time } from "../../platform/clock.ts";
import { Place } from "../timeline/timeline-event.ts";
import { Fix, type Offer } from "./fix.ts";

/** The gravest first. */
export const Level = z.enum(["failed", "held", "doubled", "waiting", "done", "note"]);
export type Level = z.infer<typeof Level>;

/** Each root cause, with its usual level and its name in a few words. docs/causes.md describes them. */
export const KINDS = {
  triggerDisabled: ["held", "Trigger disabled"],
  unmatched: ["held", "Unmatched"],
  noSubscription: ["note", "No subscription"],
  otherCustomer: ["note", "Not for that customer"],
  labelUnwanted: ["note", "Label not wanted"],
  conditionNotMet: ["note", "Condition not met"],
  subscribedLater: ["note", "Subscribed later"],
  partlyDelivered: ["waiting", "Not delivered to all"],
  subscriptionPaused: ["held", "Subscription paused"],
  switchedOff: ["held", "Subscription switched off"],
  unsubscribed: ["failed", "Subscription deleted"],
  ruleError: ["failed", "Rule error"],
  endpointPaused: ["held", "Endpoint paused"],
  endpointDown: ["held", "Endpoint down"],
  endpointAtLimit: ["waiting", "Endpoint at its limit"],
  awaitingBatch: ["waiting", "Waiting for its batch"],
  callFailed: ["held", "Call failed"],
  tokenFailed: ["held", "No access token"],
  putRefused: ["held", "Forward refused"],
  programFailed: ["held", "Program failed"],
  backedOut: ["held", "Given back by its reader"],
  delayed: ["waiting", "Delayed"],
  inProgress: ["waiting", "In progress"],
  noWorker: ["held", "No worker"],
  leased: ["waiting", "With a reader"],
  noReader: ["waiting", "Ready for a reader"],
  receivesInhibited: ["held", "Receives inhibited"],
  notFired: ["held", "Triggering has not fired"],
  alreadyFired: ["held", "Triggering has already fired"],
  noMonitor: ["held", "No monitor"],
  noChannel: ["held", "No channel"],
  channelStopped: ["held", "Channel stopped"],
  channelUnpaired: ["held", "Channel unpaired"],
  channelFailing: ["held", "Channel failing"],
  channelInactive: ["waiting", "Channel inactive"],
  heldElsewhere: ["waiting", "On another manager"],
  unconfirmed: ["held", "Arrival not confirmed"],
  undeliverable: ["failed", "Undeliverable"],
  loop: ["failed", "Loop"],
  expired: ["failed", "Expired"],
  skipped: ["failed", "Skipped"],
  purged: ["failed", "Purged"],
  erased: ["note", "Erased"],
  delivered: ["done", "Consumed"],
  left: ["note", "Left its queue"],
  handedOver: ["done", "Handed over"],
  callRepeated: ["doubled", "Call repeated"],
  receivedAgain: ["doubled", "Received more than once"],
  calledByTwoRules: ["doubled", "Sent by two rules"],
  putTwice: ["note", "Put more than once"],
  replayed: ["note", "Replayed"],
  ruleStopped: ["note", "Rule stopped"],
  ruleNotMatched: ["note", "Rule not matched"],
  noReplyTo: ["note", "No reply"],
  cameThrough: ["note", "Routed"],
  reportLost: ["note", "Report lost"],
  notAcknowledged: ["note", "Not acknowledged"],
} as const satisfies Record<string, readonly [Level, string]>;
export type Kind = keyof typeof KINDS;

export const Cause = Place.extend({
  kind: z.enum(Object.keys(KINDS) as [Kind, ...Kind[]]).describe("The root cause, at the end of the chain."),
  level: Level,
  title: z.string(),
  summary: z.string().describe("The root cause, in a sentence."),
  until: Time.nullable().describe("When time alone will change it."),
  fixes: z.array(Fix).describe("What mends it, in the order to do them."),
});
export type Cause = z.infer<typeof Cause>;

/** Why something did not happen. `because` is a clause that follows that word. */
export interface Reason {
  kind: Kind;
  because: string;
  fixes: Offer[];
}

/**
 * One fact about a message. `says` is a sentence without its subject, such as "waits on …", so that it can also follow
 * "which" in a sentence about another message.
 */
export interface Finding {
  kind: Kind;
  says: string;
  fixes: Offer[];
  /** The level and the title, where they differ from those that `KINDS` gives its kind. */
  level?: Level;
  title?: string;
}

export function levelOf({ kind, level }: Finding): Level {
  return level ?? KINDS[kind][0];
}

export function explained(what: string, { kind, because, fixes }: Reason): Finding {
  return { kind, fixes, says: `${what} because ${because}` };
}

import { z } from "zod";
import type { Definition } from "../../catalog/kinds.ts";
import { ShownKind } from "../../catalog/shown-kind.ts";
import { Time } from "../../platform/clock.ts";

/** Something is wrong. Of two that hold for one object, the earlier is its state. */
export const TROUBLES = {
  atQuota: "danger",
  firing: "danger",
  certificateExpired: "danger",
  breakerOpen: "danger",
  endpointGone: "danger",
  subscriptionOff: "danger",
  channelStopped: "danger",
  full: "danger",
  refusing: "danger",
  cannotPut: "danger",
  overdue: "danger",
  stuck: "danger",
  deadLetters: "danger",
  brokenLink: "warning",
  needsSecret: "warning",
  matchesNothing: "warning",
  cannotNotify: "warning",
  channelRetrying: "warning",
  channelUnpaired: "warning",
  stranded: "warning",
  endpointPaused: "warning",
  endpointFailing: "warning",
  subscriptionPaused: "warning",
  subscriptionFailing: "warning",
  throttled: "warning",
  monitorAbsent: "warning",
  putsInhibited: "warning",
  receivesInhibited: "warning",
  putsRefused: "warning",
  triggerOff: "warning",
  heldUp: "warning",
  failing: "warning",
  unmatched: "warning",
  oldestAge: "warning",
  subscriptionsFailing: "warning",
  subscriptionDeadLetters: "warning",
  certificateExpiring: "warning",
  nearQuota: "warning",
} as const;

/** `ok` is only for what has been seen to work. What is merely set up, or has had nothing to do, is `idle`. */
export const SEVERITIES = {
  ...TROUBLES,
  disabled: "off",
  unused: "off",
  healthy: "ok",
  running: "ok",
  accepting: "ok",
  working: "ok",
  starting: "idle",
  inactive: "idle",
  untried: "idle",
  idle: "idle",
  holding: "idle",
  quiet: "idle",
  configured: "idle",
} as const;

export type Trouble = keyof typeof TROUBLES;
export type State = keyof typeof SEVERITIES;
export const STATES = Object.keys(SEVERITIES) as State[];

/** One thing that is true of an object now. */
export interface Condition {
  state: State;
  /** It begins with "It", so that the object's name can be put in that word's place. */
  summary: string;
  since?: number | null;
  /** How many messages it holds up. */
  messages?: number;
  /** How many tries in a row have failed. */
  failures?: number;
  /** The object where it can be mended, if that is another one. */
  cause?: Definition;
}

export function isTrouble(state: State): state is Trouble {
  return state in TROUBLES;
}

export function worstFirst(conditions: Condition[]): Condition[] {
  return conditions.toSorted((a, b) => STATES.indexOf(a.state) - STATES.indexOf(b.state));
}

const Subject = z.object({ kind: ShownKind, name: z.string(), manager: z.string() });

const ShownCondition = z.object({
  state: z.enum(STATES),
  severity: z.enum(["danger", "warning", "off", "idle", "ok"]).describe("Only what has been seen to work is ok."),
  summary: z.string(),
  since: Time.nullable(),
  cause: Subject.nullable().describe("The object where it can be mended, if that is another one."),
});

export const Status = z.object({
  ...Subject.shape,
  ...ShownCondition.shape,
  also: z.array(ShownCondition).describe("Whatever else is wrong with it."),
});
export type Status = z.infer<typeof Status>;

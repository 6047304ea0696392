import type { Outputs } from "../api/trpc.ts";
import { reasonLabel } from "../dead-letters/reasons.ts";
import type { Tone } from "../ui/tone.ts";

export type BrowsedMessage = Outputs["browsing"]["peek"]["messages"][number];
type State = BrowsedMessage["state"];
type StateLook = { label: string; tone: Tone };

const waitingStates = {
  ready: { label: "Ready", tone: "accent" },
  unmatched: { label: "Unmatched", tone: "warning" },
  delayed: { label: "Delayed", tone: "neutral" },
  retrying: { label: "Retrying", tone: "warning" },
  leased: { label: "Leased", tone: "accent" },
  parked: { label: "Parked", tone: "warning" },
  blocked: { label: "Behind another message", tone: "neutral" },
  stuck: { label: "Stuck", tone: "danger" },
} satisfies Partial<Record<State, StateLook>>;

const messageStates: Record<State, StateLook> = {
  ...waitingStates,
  consumed: { label: "Consumed", tone: "success" },
  discarded: { label: "Discarded", tone: "neutral" },
  deadLettered: { label: "Dead-lettered", tone: "danger" },
  redriven: { label: "Redriven", tone: "neutral" },
  purged: { label: "Purged", tone: "neutral" },
  erased: { label: "Erased", tone: "neutral" },
};

/** A dead letter is not called ready, since what matters about it is why it is one. */
export function stateLookOf({ state, deadLetter }: BrowsedMessage): StateLook {
  return deadLetter && state === "ready"
    ? { label: `Dead letter · ${reasonLabel(deadLetter.reason)}`, tone: "danger" }
    : messageStates[state];
}

export function isWaitingState(state: string): state is keyof typeof waitingStates {
  return Object.hasOwn(waitingStates, state);
}

export const stateOptions = [
  { value: "any" as const, label: "Any state" },
  { value: "waiting" as const, label: "Still waiting" },
  { value: "retained" as const, label: "Has left" },
  ...Object.entries(messageStates).map(([value, { label }]) => ({ value: value as State, label })),
];

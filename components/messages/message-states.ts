import type { Outputs } from "../api/trpc.ts";
import { reasonLabel } from "../dead-letters/reasons.ts";
import { formatCount } from "../ui/format.ts";
import type { Tone } from "../ui/tone.ts";

export type BrowsedMessage = Outputs["browsing"]["peek"]["messages"][number];
type State = BrowsedMessage["state"];
type StateLook = { label: string; tone: Tone };

const waitingStates = {
  ready: { label: "Ready", tone: "accent" },
  unmatched: { label: "Unmatched", tone: "warning" },
  delayed: { label: "Delayed", tone: "neutral" },
  retrying: { label: "Retrying", tone: "warning" },
  batching: { label: "Waiting for its batch", tone: "neutral" },
  leased: { label: "Leased", tone: "accent" },
  parked: { label: "Parked", tone: "warning" },
  blocked: { label: "Behind another message", tone: "neutral" },
  stuck: { label: "Stuck", tone: "danger" },
} satisfies Partial<Record<State, StateLook>>;

const messageStates: Record<State, StateLook> = {
  ...waitingStates,
  consumed: { label: "Consumed", tone: "success" },
  published: { label: "Published", tone: "neutral" },
  discarded: { label: "Discarded", tone: "neutral" },
  deadLettered: { label: "Dead-lettered", tone: "danger" },
  redriven: { label: "Redriven", tone: "neutral" },
  purged: { label: "Purged", tone: "neutral" },
  erased: { label: "Erased", tone: "neutral" },
};

function copiesLook({ total, delivered, deadLettered, waiting }: NonNullable<BrowsedMessage["copies"]>): StateLook {
  if (total === 0) return { label: "Not wanted", tone: "neutral" };
  if (delivered === undefined) return messageStates.published;
  if (delivered === total)
    return { label: total === 1 ? "Delivered" : `Delivered to ${formatCount(total)}`, tone: "success" };
  const label = `Delivered to ${formatCount(delivered)} of ${formatCount(total)}`;
  return { label, tone: deadLettered ? "danger" : waiting ? "warning" : "neutral" };
}

/** A dead letter is not called ready, since what matters about it is why it is one. */
export function stateLookOf({ state, deadLetter, copies }: BrowsedMessage): StateLook {
  if (copies) return copiesLook(copies);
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

import type { Outputs } from "../api/trpc.ts";
import { formatDuration, pluralise } from "../ui/format.ts";

export type Alert = Outputs["alerts"]["get"];

export const alertTypes: Record<Alert["type"], { label: string; watches: string; hint: string }> = {
  oldestAge: {
    label: "A message waits too long",
    watches: "Queues",
    hint: "Journals, dead-letter queues and backout queues are left out.",
  },
  deadLetters: {
    label: "Dead letters build up",
    watches: "Dead-letter and backout queues",
    hint: "A thousand in one queue make one notification.",
  },
  breakerOpen: {
    label: "A breaker is open",
    watches: "Endpoints",
    hint: "An endpoint has failed so often that its calls are held back.",
  },
  channelStopped: {
    label: "A channel is stopped",
    watches: "Channels",
    hint: "By hand, or because its retries ran out.",
  },
  monitorAbsent: {
    label: "A monitor is absent",
    watches: "Initiation queues",
    hint: "Triggering or a command needs a monitor, and none has the queue open.",
  },
};

export function conditionOf({ type, ageSeconds, count, forSeconds }: Alert): string {
  const measured: Partial<Record<Alert["type"], string>> = {
    oldestAge: `A message is ${formatDuration(ageSeconds * 1000)} old`,
    deadLetters: `At least ${pluralise(count, "dead letter")}`,
  };
  const condition = measured[type] ?? alertTypes[type].label;
  return forSeconds > 0 ? `${condition}, for ${formatDuration(forSeconds * 1000)}` : condition;
}

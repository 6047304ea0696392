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
  endpointFailing: {
    label: "An endpoint fails",
    watches: "Endpoints",
    hint: "With any status, or with no answer. It recovers when a call succeeds.",
  },
  breakerOpen: {
    label: "An endpoint is down",
    watches: "Endpoints",
    hint: "Its breaker is open, it answered 410, or three calls in a row failed. It recovers when a call succeeds.",
  },
  channelRetrying: {
    label: "A channel is retrying",
    watches: "Channels",
    hint: "Or is stopped. It recovers when the channel runs again.",
  },
  channelStopped: {
    label: "A channel is down",
    watches: "Channels",
    hint: "It is stopped, or three tries in a row failed. It recovers when the channel runs again.",
  },
  sourceRefusing: {
    label: "A source refuses requests",
    watches: "Sources",
    hint: "It refused its latest request, or its queue takes none. It recovers when a request is accepted.",
  },
  scheduleLate: {
    label: "A schedule is late",
    watches: "Schedules",
    hint: "Its put is refused, or no worker has got to it. It recovers when no time is owed.",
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
    endpointFailing: count > 1 ? `An endpoint fails ${count} calls in a row` : undefined,
    channelRetrying: count > 1 ? `A channel fails ${count} tries in a row` : undefined,
  };
  const condition = measured[type] ?? alertTypes[type].label;
  return forSeconds > 0 ? `${condition}, for ${formatDuration(forSeconds * 1000)}` : condition;
}

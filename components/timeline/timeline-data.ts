import type { Outputs } from "../api/trpc.ts";

export type Timeline = Outputs["tracing"]["timeline"];
export type TimelineEvent = Timeline["events"][number];
export type EventOf<Type extends TimelineEvent["type"]> = Extract<TimelineEvent, { type: Type }>;
export type Wait = Timeline["waiting"][number];
export type Cause = Timeline["causes"][number];
export type Fix = Cause["fixes"][number];
export type Hop = Timeline["route"][number];

/** Another tenant reports only traced messages, so its silence about any other means nothing. */
export function isUnanswered({ status }: Hop, { message }: Timeline): boolean {
  return status === "unconfirmed" && message.trace;
}

/** One row of the waterfall: something that happened, a wait that goes on, or a hop whose arrival is not known. */
export type Step = TimelineEvent | (Wait & { type: "now" }) | (Hop & { type: "unconfirmed"; summary: string });

/** Whether a step is on a topic, and whose copy it is about. */
export function placeOf(step: Step): Pick<Wait, "topic" | "subscription"> {
  return step.type === "unconfirmed" ? {} : { topic: step.topic, subscription: step.subscription };
}

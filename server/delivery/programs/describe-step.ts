import { z } from "zod";
import type { Catalog } from "../../catalog/catalog.ts";
import { publicId } from "../../engine/messages/message.ts";
import {
  FIRING_CAUSES,
  type FiringCause,
  RUN_OUTCOMES,
  type TriggeringStep,
} from "../../engine/messages/triggering-steps.ts";
import { isoTime, Time } from "../../platform/clock.ts";

const run = { summary: z.string(), monitor: z.string(), program: z.string(), number: z.int() };

export const TriggeringEvent = z.discriminatedUnion("type", [
  z.object({
    type: z.literal("triggerEvent"),
    summary: z.string(),
    triggering: z.enum(["first", "every", "depth"]),
    cause: z.enum(FIRING_CAUSES),
    count: z.int(),
    process: z.string().optional(),
    initiationQueue: z.string(),
    triggerMessageId: z.string(),
  }),
  z.object({ type: z.literal("runStarted"), ...run }),
  z.object({
    type: z.literal("runEnded"),
    ...run,
    outcome: z.enum(RUN_OUTCOMES),
    exitCode: z.int().optional(),
    signal: z.string().optional(),
    ms: z.number(),
    output: z.string().describe("The end of what the program wrote, or why it did not start."),
    retryAt: Time.optional(),
  }),
]);
export type TriggeringEvent = z.infer<typeof TriggeringEvent>;

const BECAUSE: Record<FiringCause, string> = {
  arrival: "this message arrived",
  changed: "its settings were enabled or changed",
  armed: "someone armed it again",
  monitorOpened: "a monitor opened the initiation queue",
  readerLeft: "the last reader left",
  interval: "nobody had opened the queue within the trigger interval",
  maxWait: "this message had waited for maxWaitSeconds",
  waiting: "nothing held it back any longer",
};

export function describeRunEnd(step: Extract<TriggeringStep, { type: "runEnded" }>): string {
  const { monitor, outcome, exitCode, signal, output } = step;
  const program = `"${step.program}"`;
  switch (outcome) {
    case "refused":
      return `The monitor on ${monitor} refused to start ${step.program ? program : "anything"}. ${output}`;
    case "notStarted":
      return `${program} could not be started on ${monitor}. ${output}`;
    case "timedOut":
      return `${program} ran out of time on ${monitor}, and was ended.`;
    case "stopped":
      return `${program} was ended because its monitor on ${monitor} stopped. It will be run again.`;
    default:
      return `${program} ${signal ? `was ended by ${signal}` : `exited with code ${exitCode}`} on ${monitor}.`;
  }
}

export function describeTriggeringStep(catalog: Catalog, step: TriggeringStep): TriggeringEvent {
  if (step.type === "runStarted")
    return { ...step, summary: `The monitor on ${step.monitor} started "${step.program}".` };
  if (step.type === "runEnded") {
    const retryAt = step.retryAt === undefined ? undefined : isoTime(step.retryAt);
    return { ...step, retryAt, summary: describeRunEnd(step) };
  }
  const { to, child, ...event } = step;
  const process = step.process ? ` for the process "${step.process}"` : "";
  return {
    ...event,
    initiationQueue: catalog.byId("queue", to)?.name ?? "",
    triggerMessageId: publicId(child),
    summary: `Triggering on ${step.triggering} fired${process}, with ${step.count} waiting, because ${BECAUSE[step.cause]}.`,
  };
}

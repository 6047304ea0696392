import { z } from "zod";
import type { Definition } from "../../catalog/kinds.ts";
import { Time } from "../../platform/clock.ts";

/** Something that needs attention, and the object where it can be mended. */
export const Concern = z.object({
  type: z.enum([
    "oldestAge",
    "deadLetters",
    "breakerOpen",
    "endpointFailing",
    "endpointPaused",
    "channelStopped",
    "channelRetrying",
    "channelUnpaired",
    "monitorAbsent",
  ]),
  severity: z.enum(["warning", "danger"]),
  kind: z.enum(["queue", "endpoint", "channel"]),
  name: z.string(),
  manager: z.string().describe("Empty for an endpoint."),
  summary: z.string(),
  since: Time.nullable(),
  messages: z.int().nullable().describe("How many messages it holds up, where that is known."),
});
export type Concern = z.infer<typeof Concern>;

export type Subject = Definition<Concern["kind"]>;
export type Finding = Concern & { subjectId: number };

export function finding(subject: Subject, facts: Omit<Concern, "kind" | "name" | "manager">): Finding {
  return { subjectId: subject.id, kind: subject.kind, name: subject.name, manager: subject.manager, ...facts };
}

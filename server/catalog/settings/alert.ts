import { z } from "zod";
import { Grant } from "../../identity/tenants/grants.ts";
import { Description, Name } from "../names.ts";
import { YEAR_SECONDS } from "./queue.ts";

export const AlertSettings = z.strictObject({
  description: Description,
  type: z.enum([
    "oldestAge",
    "deadLetters",
    "breakerOpen",
    "endpointFailing",
    "channelStopped",
    "channelRetrying",
    "sourceRefusing",
    "scheduleLate",
    "monitorAbsent",
  ]),
  enabled: z.boolean().default(true),
  match: Grant.shape.queues
    .default("*")
    .describe(
      "The queues, endpoints, channels, sources or schedules to watch: a name in which * stands for anything, with an optional @MANAGER.",
    ),
  ageSeconds: z.int().min(1).max(YEAR_SECONDS).default(300).describe("Of oldestAge: it fires at this age."),
  count: z
    .int()
    .min(1)
    .max(999_999_999)
    .default(1)
    .describe("It fires at this many dead letters, or of endpointFailing and channelRetrying, failures in a row."),
  forSeconds: z.int().min(0).max(86_400).default(0).describe("How long the condition must last before it fires."),
  endpoint: Name.nullable().default(null).describe("The endpoint to call."),
  emails: z.array(z.email().max(254)).max(10).default([]).describe("The addresses to mail."),
});
export type AlertSettings = z.infer<typeof AlertSettings>;

import { z } from "zod";
import { Address, Description, text } from "../names.ts";
import { MessageOptions } from "./message-options.ts";

/** Every process keeps each schedule's body in memory, so it is far smaller than a put's. */
const LONGEST_BODY = 65_536;

/** Null where a put leaves the option out, so that a PATCH can remove it. */
function orNull<Field extends z.ZodType>(option: z.ZodOptional<Field>): z.ZodDefault<z.ZodNullable<Field>> {
  return option.unwrap().nullable().default(null);
}

export const Timing = z.strictObject({
  cron: text(256).describe("Minute, hour, day of the month, month and day of the week, such as 0 2 * * *."),
  timeZone: text(64).default("UTC").describe("The zone whose clocks the expression goes by, such as Europe/Berlin."),
});
export type Timing = z.infer<typeof Timing>;

const options = MessageOptions.shape;

export const ScheduleSettings = z.strictObject({
  description: Description,
  ...Timing.shape,
  enabled: z.boolean().default(true),
  queue: Address.describe("The queue or topic that it puts to."),
  body: text(LONGEST_BODY).default(""),
  bodyBase64: text(LONGEST_BODY).nullable().default(null).describe("In place of body, for any other bytes."),
  contentType: orNull(options.contentType),
  label: orNull(options.label),
  customer: orNull(options.customer),
  priority: orNull(options.priority),
  group: orNull(options.group),
  correlationId: orNull(options.correlationId),
  appSpecific: orNull(options.appSpecific),
  replyTo: orNull(options.replyTo),
  acknowledge: options.acknowledge.unwrap().default([]),
  headers: options.headers.unwrap().default({}),
  ttlSeconds: orNull(options.ttlSeconds),
  trace: z.boolean().default(false),
});
export type ScheduleSettings = z.infer<typeof ScheduleSettings>;

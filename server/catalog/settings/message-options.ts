import { z } from "zod";
import { Address, ALL_CUSTOMERS, HeaderName, Label, Name, text } from "../names.ts";
import { Priority, YEAR_SECONDS } from "./queue.ts";

export const MAX_HEADERS = 64;
export const MAX_HEADER_CHARACTERS = 16_384;

const MessageHeaders = z
  .record(HeaderName, text(MAX_HEADER_CHARACTERS))
  .refine((headers) => Object.keys(headers).length <= MAX_HEADERS, `at most ${MAX_HEADERS} headers`)
  .refine(
    (headers) => Object.entries(headers).flat().join("").length <= MAX_HEADER_CHARACTERS,
    `at most ${MAX_HEADER_CHARACTERS} characters of headers`,
  );

export const AcknowledgementKind = z.enum(["arrival", "delivery", "expiry", "failure"]);
export type AcknowledgementKind = z.infer<typeof AcknowledgementKind>;

/** The properties that a sender or a schedule may give a message. */
export const MessageOptions = z.strictObject({
  contentType: z
    .string()
    .regex(/^[\x20-\x7e]{1,255}$/, "must be a content type of at most 255 ASCII characters")
    .optional(),
  label: Label.optional(),
  customer: z
    .string()
    .refine((name) => name === ALL_CUSTOMERS || Name.safeParse(name).success, "must be a customer's name, or * for all")
    .optional()
    .describe("On a topic, it also reaches this customer's subscriptions, or with * every customer's."),
  priority: Priority.optional(),
  group: text(128).optional(),
  correlationId: text(256).optional(),
  appSpecific: z.int().min(0).max(0xffffffff).optional(),
  replyTo: Address.optional(),
  acknowledge: z
    .array(AcknowledgementKind)
    .max(AcknowledgementKind.options.length)
    .optional()
    .describe("What to put a report of on `replyTo`. In a URL, separate them with commas."),
  headers: MessageHeaders.optional(),
  ttlSeconds: z
    .number()
    .positive()
    .max(10 * YEAR_SECONDS)
    .optional(),
  trace: z.boolean().optional(),
});

import { z } from "zod";
import { Address, DEAD_LETTER_QUEUE, Description, Name, text } from "../names.ts";

export const SHORTEST_TRIGGER_INTERVAL = 0.1;

export const MQSC_DEFAULT_OBJECTS = [
  "SYSTEM.DEFAULT.LOCAL.QUEUE",
  "SYSTEM.DEFAULT.REMOTE.QUEUE",
  "SYSTEM.DEFAULT.ALIAS.QUEUE",
  "SYSTEM.DEFAULT.PROCESS",
  "SYSTEM.DEF.SENDER",
  "SYSTEM.DEF.RECEIVER",
] as const;

export const ManagerSettings = z.strictObject({
  description: Description,
  tracking: z.boolean().default(true),
  reportQueue: Address.nullable().default(null),
  deadLetterQueue: Name.default(DEAD_LETTER_QUEUE),
  defaultTransmissionQueue: Name.nullable().default(null),
  /** Seconds after which `first` fires again if nobody has opened the queue. With 0, it does so for each put instead. */
  triggerInterval: z
    .number()
    .min(0)
    .max(1_000_000)
    .refine(
      (seconds) => seconds === 0 || seconds >= SHORTEST_TRIGGER_INTERVAL,
      `must be 0, or at least ${SHORTEST_TRIGGER_INTERVAL}`,
    )
    .default(60),
  mqscDefaults: z
    .record(
      z
        .string()
        .refine(
          (name) => MQSC_DEFAULT_OBJECTS.some((known) => known === name),
          "is not one of IBM MQ's default objects",
        ),
      text(16_384),
    )
    .optional()
    .describe("The attributes that MQSC's DEFINE inherits, by default object, such as BOTHRESH(4)."),
});
export type ManagerSettings = z.infer<typeof ManagerSettings>;

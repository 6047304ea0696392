import { z } from "zod";
import { Address, DEAD_LETTER_QUEUE, Description, Name } from "../names.ts";

export const ManagerSettings = z.strictObject({
  description: Description,
  tracking: z.boolean().default(true),
  reportQueue: Address.nullable().default(null),
  deadLetterQueue: Name.default(DEAD_LETTER_QUEUE),
  defaultTransmissionQueue: Name.nullable().default(null),
  /** Seconds after which `first` fires again if nobody has opened the queue. */
  triggerInterval: z.number().min(0.1).max(1_000_000).default(60),
});
export type ManagerSettings = z.infer<typeof ManagerSettings>;

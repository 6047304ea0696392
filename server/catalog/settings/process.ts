import { z } from "zod";
import { Description, Name, text } from "../names.ts";

export const MQTMC2_PLACE = "${mqtmc2}";

/** An endpoint or a program. With neither, it only carries user data, such as the name of a channel. */
export const ProcessSettings = z.strictObject({
  description: Description,
  endpoint: Name.nullable().default(null),
  program: text(1024).min(1).nullable().default(null),
  args: z.array(text(8192)).max(100).default([]),
  /** Pass the MQTMC2 string as the program's first argument, or where `args` has `MQTMC2_PLACE`. */
  mqtmc2: z.boolean().default(false),
  /** When null, the program may run for as long as its monitor lets it. */
  timeoutSeconds: z.number().min(0.1).max(86_400).nullable().default(null),
  userData: text(1000).default(""),
  environmentData: text(1000).default(""),
});
export type ProcessSettings = z.infer<typeof ProcessSettings>;

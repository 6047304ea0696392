import { z } from "zod";
import { Description } from "../names.ts";

export const AlertSettings = z.strictObject({
  description: Description,
  type: z.enum(["oldestAge", "deadLetters", "breakerOpen", "channelStopped", "monitorAbsent"]),
});
export type AlertSettings = z.infer<typeof AlertSettings>;

import { z } from "zod";

const MEBIBYTE = 1024 * 1024;

/** How messages are gathered into one call. It goes when the first of these is reached. */
export const BatchSettings = z.strictObject({
  max: z.int().min(1).max(5000).default(100).describe("The most messages in one call."),
  waitSeconds: z.number().min(0).max(300).default(1).describe("The longest that a message waits for others."),
  maxBytes: z
    .int()
    .min(1024)
    .max(8 * MEBIBYTE)
    .default(MEBIBYTE)
    .describe("The largest body of a call. A message that is larger goes alone."),
});
export type BatchSettings = z.infer<typeof BatchSettings>;

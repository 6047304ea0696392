import { z } from "zod";
import type { Put } from "../messages/put-messages.ts";
import { PutOptions } from "../messages/put-options.ts";

/** A message inside JSON. */
export const BatchMessage = PutOptions.extend({
  body: z.string({ error: "must be a string; to send JSON, stringify it" }).optional().describe("Stored as UTF-8."),
  bodyBase64: z.string().optional().describe("For any other bytes."),
})
  .refine(
    ({ body, bodyBase64 }) => (body === undefined) !== (bodyBase64 === undefined),
    "needs one of body and bodyBase64",
  )
  .refine(({ body }) => body?.isWellFormed() ?? true, { path: ["body"], error: "holds half of a surrogate pair" })
  // Node's decoder skips what is not base64 and stops at padding, which would change the body without a word.
  .refine(({ bodyBase64 = "" }) => !/[^\w+/=\s-]|=\s*[^=\s]/.test(bodyBase64), {
    path: ["bodyBase64"],
    error: "must be base64",
  });

export function putOf({ body, bodyBase64, ...options }: z.infer<typeof BatchMessage>): Put {
  if (body === undefined) return { ...options, body: Buffer.from(bodyBase64 ?? "", "base64") };
  return { contentType: "text/plain; charset=utf-8", ...options, body: Buffer.from(body) };
}

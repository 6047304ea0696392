import { z } from "zod";
import { text } from "../../catalog/names.ts";
import { MessageOptions } from "../../catalog/settings/message-options.ts";
import { YEAR_SECONDS } from "../../catalog/settings/queue.ts";
import { DeliverAt } from "./deliver-at.ts";

export const MAX_BATCH_MESSAGES = 1000;

/** What a sender may set. */
export const PutOptions = MessageOptions.extend({
  delaySeconds: z.number().min(0).max(YEAR_SECONDS).optional(),
  deliverAt: DeliverAt.optional(),
  idempotencyKey: text(256).min(1).optional(),
});
export type PutOptions = z.infer<typeof PutOptions>;

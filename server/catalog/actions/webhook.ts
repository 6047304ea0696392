import { z } from "zod";
import { Name } from "../names.ts";
import { BatchSettings } from "../settings/batch.ts";
import { ContentSettings, contentOf, type Meaning, Template, templateFor } from "./action-type.ts";

export const WebhookAction = z
  .strictObject({
    type: z.literal("webhook"),
    endpoint: Name,
    /** Appended to the endpoint's URL; may hold a query. */
    path: Template.optional(),
    /** Put the response on the message's `replyTo` queue. */
    reply: z.boolean().optional(),
    cloudEvent: z.enum(["binary", "structured"]).optional().describe("Send it as a CloudEvent in this mode."),
    batch: BatchSettings.optional().describe("Send many messages in one call."),
    ...ContentSettings.shape,
  })
  .refine(({ batch, reply }) => !(batch && reply), {
    path: ["reply"],
    error: "cannot be used with batch, since one answer to many messages is no reply to any of them",
  })
  .refine(({ batch, cloudEvent }) => !(batch && cloudEvent === "binary"), {
    path: ["cloudEvent"],
    error: 'must be "structured" with batch, since binary mode has one event in a request',
  });

export function webhook(action: z.infer<typeof WebhookAction>): Meaning {
  const { endpoint, path, reply, cloudEvent, batch } = action;
  return {
    effect: { kind: "call", endpoint: { name: endpoint, field: "endpoint" }, reply, cloudEvent, batch },
    ...contentOf(action, templateFor("path", path)),
  };
}

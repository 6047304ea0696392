import { z } from "zod";
import { Name } from "../names.ts";
import { ContentSettings, contentOf, type Meaning, Template, templateFor } from "./action-type.ts";

export const WebhookAction = z.strictObject({
  type: z.literal("webhook"),
  endpoint: Name,
  /** Appended to the endpoint's URL; may hold a query. */
  path: Template.optional(),
  /** Put the response on the message's `replyTo` queue. */
  reply: z.boolean().optional(),
  cloudEvent: z.enum(["binary", "structured"]).optional().describe("Send it as a CloudEvent in this mode."),
  ...ContentSettings.shape,
});

export function webhook(action: z.infer<typeof WebhookAction>): Meaning {
  const { endpoint, path, reply, cloudEvent } = action;
  return {
    effect: { kind: "call", endpoint: { name: endpoint, field: "endpoint" }, reply, cloudEvent },
    ...contentOf(action, templateFor("path", path)),
  };
}

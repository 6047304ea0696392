import { z } from "zod";
import { MAIN_MANAGER, Name } from "../../catalog/names.ts";
import { Method } from "../../catalog/settings/endpoint.ts";
import { listenQueue } from "../../delivery/webhooks/hold-for-listener.ts";
import { signedHeaders, targetOf, urlWithPath } from "../../delivery/webhooks/target.ts";
import type { Caller } from "../../engine/caller.ts";
import { loadMessages } from "../../engine/messages/load-messages.ts";
import { MessageId } from "../../engine/messages/message.ts";
import { Refusal } from "../../platform/errors.ts";

export const HeldCallRef = z.strictObject({
  name: Name,
  messageId: MessageId,
  url: z
    .url({ protocol: /^https?$/ })
    .max(2048)
    .describe("Where the caller will deliver it. The server does not connect to it."),
});

export const SignedCall = z.object({
  url: z.string().describe("The URL, with the action's path added."),
  method: Method,
  headers: z.array(z.string()).describe("Names and values in turn."),
});

/** Gives what the endpoint would be sent at this moment, for a call that waits on its listen queue. It has no access token. */
export async function signHeldCall(
  { services, catalog, scope }: Caller,
  { name, messageId, url }: z.infer<typeof HeldCallRef>,
): Promise<z.infer<typeof SignedCall>> {
  const endpoint = catalog.get("endpoint", { name });
  const target = targetOf(services.vault, endpoint);
  const queue = catalog.get("queue", { name: listenQueue(name), manager: MAIN_MANAGER });
  const [message] = await loadMessages(services.pool, [{ tenantId: scope.tenantId, messageId }]);
  const { queueId, headers = {} } = message?.properties ?? {};
  const { "webhook-id": webhookId, "webhook-path": path = "" } = headers;
  if (!message || queueId !== queue.id || !webhookId)
    throw new Refusal("not_found", `That message is not a webhook that is held on "${queue.name}".`);
  return {
    url: urlWithPath(new URL(url), path).href,
    method: endpoint.settings.method ?? "POST",
    headers: signedHeaders(target, { webhookId, headers, body: message.body }, services.clock.now()),
  };
}

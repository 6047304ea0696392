import { unescape as percentDecoded } from "node:querystring";
import type { Definition } from "../../catalog/kinds.ts";
import { MAIN_MANAGER } from "../../catalog/names.ts";
import type { Engine } from "../../engine/engine.ts";
import { type Put, putMessages } from "../../engine/messages/put-messages.ts";
import { Scope } from "../../identity/tenants/scope.ts";
import { Refusal } from "../../platform/errors.ts";
import type { CallResult, WebhookCall } from "./outcome.ts";

type HeldCall = Pick<WebhookCall, "webhookId" | "path" | "headers" | "body"> & { messageId?: string };

export function listenQueue(endpoint: string): string {
  return `LISTEN.${endpoint}`;
}

function putOf({ webhookId, path = "", headers, body, messageId }: HeldCall): Put {
  const property = (name: string): string => percentDecoded(headers[`signalbox-${name}`] ?? "");
  return {
    body,
    contentType: headers["content-type"],
    // The group keeps the calls in order, and both fields let an erasure find this copy.
    group: property("group"),
    correlationId: property("correlation-id"),
    // Signing leaves out names that begin with webhook-, so these never reach the receiver as they are.
    headers: { ...headers, "webhook-id": webhookId, "webhook-path": path },
    own: messageId ? { parent: { id: messageId, relation: "forward" } } : undefined,
  };
}

/** Puts the call on the endpoint's listen queue. It is signed when it is collected, since a signature ages. */
export async function holdForListener(
  engine: Engine,
  endpoint: Definition<"endpoint">,
  call: HeldCall,
): Promise<CallResult> {
  const name = listenQueue(endpoint.name);
  const at = engine.clock.now();
  const attempt = { at, url: `queue:${name}` };
  try {
    const scope = Scope.ofSystem(endpoint.tenantId, `endpoint ${endpoint.name}`);
    await putMessages(engine, scope, { name, manager: MAIN_MANAGER }, [putOf(call)]);
    const detail = `Held on "${name}" for signalbox listen.`;
    return { kind: "delivered", attempt: { ...attempt, ms: engine.clock.now() - at, status: 202, detail } };
  } catch (error) {
    const detail = `It could not be held for signalbox listen. ${error instanceof Refusal ? error.message : ""}`;
    return { kind: "failed", attempt: { ...attempt, ms: engine.clock.now() - at, cause: "refused", detail } };
  }
}

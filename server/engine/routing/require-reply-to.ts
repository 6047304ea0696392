import type { Lookup } from "../../catalog/kinds.ts";
import { formatAddress, parseAddress } from "../../catalog/names.ts";
import type { QueueName } from "../../identity/tenants/grants.ts";
import type { Scope } from "../../identity/tenants/scope.ts";
import { Refusal } from "../../platform/errors.ts";
import { requireSend } from "./require-send.ts";
import { resolveName } from "./resolve-name.ts";

/** What a message says of where answers to it are to go. */
interface Asking {
  replyTo?: string | null;
  acknowledge?: string[];
}

/** The refusal names the field, since it concerns one message and not the queue that it is put to. */
function refusal(code: Refusal["code"], message: string): Refusal {
  return new Refusal(code, message, { field: "replyTo" });
}

/**
 * Any manager on a message's way may acknowledge it, and may resolve `replyTo` differently. So the permission to send
 * there is checked from every manager.
 */
function requireSendFromAnywhere(lookup: Lookup, scope: Scope, target: QueueName, replyTo: string): void {
  if (scope.allows("send")) return;
  const route = resolveName(lookup, target.manager, target.name, false);
  if (route.kind === "route" && !route.destination) return;
  const address = formatAddress(parseAddress(replyTo, target.manager));
  for (const { name } of lookup.all("manager")) requireSend(lookup, scope, name, address);
}

/** Replies and acknowledgements are put with no token, so the sender must be allowed to put them. */
export function requireReplyTo(
  lookup: Lookup,
  scope: Scope,
  target: QueueName,
  { replyTo, acknowledge }: Asking,
): void {
  const acknowledged = Boolean(acknowledge?.length);
  if (!replyTo) {
    if (acknowledged) throw refusal("invalid_request", "replyTo: must name the queue that the acknowledgements go to");
    return;
  }
  try {
    requireSend(lookup, scope, target.manager, replyTo);
    if (acknowledged) requireSendFromAnywhere(lookup, scope, target, replyTo);
  } catch (error) {
    throw error instanceof Refusal ? refusal(error.code, error.message) : error;
  }
}

/** Refuses a request for acknowledgements that could not reach `replyTo` even now. */
export function requireWayBack(lookup: Lookup, { name, manager }: QueueName, replyTo: string): void {
  const [out, back] = [resolveName(lookup, manager, name, false), resolveName(lookup, manager, replyTo)];
  if (out.kind === "noRoute") return;
  if (back.kind === "noRoute") {
    // The manager that it goes to may know a way that this one does not.
    if (out.destination && parseAddress(replyTo, manager).manager !== manager) return;
    throw refusal(back.code, `replyTo: ${back.message}`);
  }
  if (!out.destination && back.queue.name === out.queue.name)
    throw refusal("invalid_request", "replyTo: acknowledgements need another queue than the message's own");
}

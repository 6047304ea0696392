import { queuesOf } from "../../catalog/actions/actions.ts";
import type { Lookup } from "../../catalog/kinds.ts";
import { requireSend } from "../../engine/routing/require-send.ts";
import type { Scope } from "../../identity/tenants/scope.ts";

/** A rule acts with no token behind it, so whoever sets it to work must be allowed to send where it sends. */
export function requireRuleTargets(lookup: Lookup, scope: Scope, ruleName: string, manager: string): void {
  const action = lookup.find("rule", ruleName)?.settings.action;
  for (const address of queuesOf(action)) requireSend(lookup, scope, manager, address);
}

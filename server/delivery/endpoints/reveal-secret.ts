import { keyOf } from "../../catalog/kinds.ts";
import type { Endpoint } from "../../catalog/webhook-of.ts";
import type { Caller } from "../../engine/caller.ts";
import { recordDone } from "../../identity/tenants/audit.ts";
import { openSecrets } from "../webhooks/endpoint-secrets.ts";

/** Audits something that was done to an endpoint, or to the subscription whose webhook it is. */
export function auditOn(caller: Caller, endpoint: Endpoint, verb: string): Promise<void> {
  const { kind, name, manager } = endpoint.subscription ?? endpoint;
  return recordDone(caller, `${kind}.${verb}`, [keyOf(kind, name, manager)]);
}

/** The signing secret, which the receiver needs. Credentials for authentication are never given back. */
export async function revealSecret(caller: Caller, endpoint: Endpoint): Promise<{ secret: string }> {
  await auditOn(caller, endpoint, "secretRevealed");
  return { secret: openSecrets(caller.services.vault, endpoint).secret };
}

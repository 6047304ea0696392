import type { SettingsHost } from "../../catalog/change-settings.ts";
import type { Ref } from "../../catalog/kinds.ts";
import { recordAudit } from "../../identity/tenants/audit.ts";
import type { Scope } from "../../identity/tenants/scope.ts";
import { openSecrets } from "../webhooks/endpoint-secrets.ts";

/** The signing secret, which the receiver needs. Credentials for authentication are never given back. */
export async function revealSecret(host: SettingsHost, scope: Scope, ref: Ref): Promise<{ secret: string }> {
  scope.require("manage");
  const endpoint = (await host.catalogs.fresh(scope.tenantId)).get("endpoint", ref);
  await recordAudit(host.prisma, scope, host.clock.now(), { action: "endpoint.secretRevealed", subject: ref.name });
  return { secret: openSecrets(host.vault, endpoint).secret };
}

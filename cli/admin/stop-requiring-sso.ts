import { findTenant } from "../../server/identity/operator/find-tenant.ts";
import { stopRequiringProvider } from "../../server/identity/single-sign-on/change-provider.ts";
import { describeProvider } from "../../server/identity/single-sign-on/provider-settings.ts";
import { Scope } from "../../server/identity/tenants/scope.ts";
import type { AdminOptions } from "./admin-commands.ts";
import { requireInstallation } from "./require-installation.ts";
import { withInstallation } from "./with-installation.ts";

export async function stopRequiringSsoCommand(tenant: string, options: AdminOptions): Promise<void> {
  requireInstallation(options.dataDir);
  await withInstallation(options, async (host) => {
    const { id } = await findTenant(host, tenant);
    const { provider } = await describeProvider(host, id);
    await stopRequiringProvider(host, Scope.ofSystem(id, "operator"), provider?.version ?? null);
  });
  const told = `"${tenant}" does not require its provider now. Members who have an account can sign in to it again.`;
  console.log(options.json ? JSON.stringify({ tenant, required: false }) : told);
}

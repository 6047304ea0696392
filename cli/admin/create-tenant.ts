import { createTenant } from "../../server/catalog/create-tenant.ts";
import { createToken } from "../../server/identity/tenants/create-token.ts";
import { FULL_ACCESS } from "../../server/identity/tenants/grants.ts";
import type { AdminOptions } from "./admin-commands.ts";
import { withInstallation } from "./with-installation.ts";

export async function createTenantCommand(tenant: string, options: AdminOptions): Promise<void> {
  const { token } = await withInstallation(options, async (host) => {
    const scope = await createTenant(host, tenant, "operator");
    return createToken(host, scope, { name: "first token", grants: FULL_ACCESS, expiresAt: null });
  });
  console.log(
    options.json
      ? JSON.stringify({ tenant, token })
      : `Made the tenant "${tenant}". Its API token is shown only now:\n${token}`,
  );
}

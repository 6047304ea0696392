import { changeTenant, TenantChange } from "../../server/catalog/change-tenant.ts";
import { findTenant } from "../../server/identity/operator/find-tenant.ts";
import { invalidInput } from "../../server/platform/errors.ts";
import type { AdminOptions } from "./admin-commands.ts";
import { requireInstallation } from "./require-installation.ts";
import { withInstallation } from "./with-installation.ts";

export async function allowNetworksCommand(
  name: string,
  given: string[],
  options: AdminOptions & { remove?: boolean },
): Promise<void> {
  const ranges = given.flatMap((text) => text.split(/[\s,]+/)).filter(Boolean);
  const change = TenantChange.safeParse({ name, [options.remove ? "removeNetworks" : "allowNetworks"]: ranges });
  if (!change.success) throw invalidInput(change.error);
  requireInstallation(options.dataDir);
  const { networks } = await withInstallation(options, async (host) => {
    if (ranges.length > 0) await changeTenant(host, "at the command line", change.data);
    return findTenant(host, name);
  });
  const told = `The tenant "${name}" has ${networks.length > 0 ? `these networks: ${networks.join(", ")}` : "no networks of its own"}.`;
  console.log(options.json ? JSON.stringify({ tenant: name, networks }) : told);
}

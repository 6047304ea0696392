import { inTenant } from "../../common/dashboard-paths.ts";

/** A full page load, so that nothing cached for one tenant is shown as another's. */
export function openTenant(name: string): void {
  location.assign(inTenant(name));
}

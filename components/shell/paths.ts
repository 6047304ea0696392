import { outerPaths, tenantIn, tenantPaths } from "../../common/dashboard-paths.ts";

export { decodeName, defaultManager, withQuery } from "../../common/dashboard-paths.ts";

/**
 * The tenant in the address that this document was loaded from. Every link and request is for it, and going to another
 * loads a new document. The server has none, so `TenantPages` renders a tenant's pages in the browser only.
 */
export const loadedTenant = typeof location === "undefined" ? undefined : tenantIn(location.pathname);

export const paths = { ...outerPaths, ...tenantPaths(loadedTenant) };

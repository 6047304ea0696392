import { paths } from "../shell/paths.ts";

const KEY = "signalbox-tenant";

let pinned: string | undefined;

/** Holds this tab to a tenant, and starts new tabs there. No other open tab is affected. */
export function pinTenant(name: string): void {
  pinned = name;
  sessionStorage.setItem(KEY, name);
  localStorage.setItem(KEY, name);
}

/** The tenant that this tab acts on: the one in the address that it was loaded from, else the one that it had. */
export function tabTenant(): string | undefined {
  if (pinned !== undefined || typeof window === "undefined") return pinned;
  const named = new URLSearchParams(location.search).get("tenant");
  const name = (named?.match(/^[\w./%-]+$/) ? named : null) ?? sessionStorage.getItem(KEY) ?? localStorage.getItem(KEY);
  if (name) pinTenant(name);
  return pinned;
}

/** A person's own account and the operator's page lie outside every tenant. */
export function needsTenant(pathname: string): boolean {
  return pathname !== paths.account && pathname !== paths.operator;
}

export function forgetTenant(): void {
  sessionStorage.removeItem(KEY);
  localStorage.removeItem(KEY);
}

/** Every request that relies on the session sends these. */
export function tenantHeaders(): Record<string, string> {
  const name = tabTenant();
  return name ? { [KEY]: name } : {};
}

/** For a link to a REST route, such as a download, which cannot send a header. */
export function withTenant(url: string): string {
  const name = tabTenant();
  return name ? `${url}${url.includes("?") ? "&" : "?"}tenant=${encodeURIComponent(name)}` : url;
}

/** A full page load, so that nothing cached for one tenant is shown as another's. */
export function openTenant(name: string): void {
  location.assign(`/?tenant=${encodeURIComponent(name)}`);
}

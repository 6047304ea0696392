import { parseNetworks, refusedRange } from "./address-guard.ts";

/** Says why an address that `host` leads to may not be called, if it may not. */
export type Guard = (host: string, address: string) => string | undefined;

/** For the addresses in the operator's own settings. */
export const noGuard: Guard = () => undefined;

export function tenantGuard(entries: string[]): Guard {
  const allowed = parseNetworks(entries);
  return (host, address) => {
    const range = refusedRange(address, allowed);
    if (!range) return undefined;
    const what = host === address ? `${address} is` : `${host} resolves to ${address},`;
    return `${what} a ${range} address. The operator can allow it for this tenant, or for all in SIGNALBOX_ALLOW_NETWORKS.`;
  };
}

/** A customer reads its failures, and is not told what a name resolves to inside the operator's network. */
export function customerGuard(entries: string[]): Guard {
  const allowed = parseNetworks(entries, "SIGNALBOX_ALLOW_CUSTOMER_NETWORKS");
  return (host, address) =>
    refusedRange(address, allowed) ? `${host} is not a public address, so it cannot be called.` : undefined;
}

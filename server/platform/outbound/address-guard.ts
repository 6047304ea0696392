import ipaddr from "ipaddr.js";
import { z } from "zod";

type Address = ipaddr.IPv4 | ipaddr.IPv6;
export type Network = [Address, number];

const GLOBAL_IPV6 = ipaddr.IPv6.parseCIDR("2000::/3");
const NAT64 = ipaddr.IPv6.parseCIDR("64:ff9b::/96");

const RANGE_NAMES: Record<string, string> = {
  loopback: "loopback",
  private: "private",
  uniqueLocal: "private",
  carrierGradeNat: "private",
  linkLocal: "link-local",
};

/** In the usual notation only, since 10.2 would otherwise be read as 10.0.0.2. */
export const NetworkText = z.union([z.ipv4(), z.ipv6(), z.cidrv4(), z.cidrv6()], {
  error: ({ input }) =>
    `${typeof input === "string" ? `"${input}" ` : ""}is not an address, or a range like 10.2.0.0/16`,
});

/** Each entry is an address or a CIDR range. */
export function parseNetworks(entries: string[], setting = "SIGNALBOX_ALLOW_NETWORKS"): Network[] {
  return entries.map((entry) => {
    if (ipaddr.isValidCIDR(entry)) return ipaddr.parseCIDR(entry);
    if (!ipaddr.isValid(entry)) {
      throw new Error(`${setting} holds "${entry}", which is not an address or a range like 10.0.0.0/8.`);
    }
    const address = ipaddr.process(entry);
    return [address, address.kind() === "ipv4" ? 32 : 128];
  });
}

/** An IPv6 address that only wraps an IPv4 one is judged as that. */
function destinationOf(text: string): Address {
  const address = ipaddr.process(text);
  const wraps = address instanceof ipaddr.IPv6 && address.match(NAT64);
  return wraps ? ipaddr.fromByteArray(address.toByteArray().slice(12)) : address;
}

export function isWithin(text: string, networks: Network[]): boolean {
  const address = destinationOf(text);
  return networks.some((network) => network[0].kind() === address.kind() && address.match(network));
}

/** The kind of range that keeps Signalbox from calling this address, or null if it may. */
export function refusedRange(text: string, allowed: Network[]): string | null {
  if (isWithin(text, allowed)) return null;
  const address = destinationOf(text);
  const range = address.range();
  if (range === "unicast" && (address instanceof ipaddr.IPv4 || address.match(GLOBAL_IPV6))) return null;
  return RANGE_NAMES[range] ?? "reserved";
}

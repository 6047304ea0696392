import type { LookupAddress } from "node:dns";
import { lookup } from "node:dns/promises";
import { isIP, type Socket } from "node:net";
import { LRUCache } from "lru-cache";
import { connectToFirst } from "./connect-to-first.ts";
import type { EgressProxy } from "./egress-proxy.ts";
import type { Guard } from "./guards.ts";
import { ConnectFailure } from "./transport-failure.ts";

export type Resolver = (hostname: string) => Promise<LookupAddress[]>;

export interface WayOut {
  guard: Guard;
  resolve: Resolver;
  proxy: EgressProxy | undefined;
}

/** A call's own timeout usually comes first. This one frees the socket of a call that has given up. */
export const CONNECT_TIMEOUT_MS = 15_000;

/** Lookups share a few threads with the whole process, so a burst of connections to one name makes only one. */
const recentLookups = new LRUCache<string, LookupAddress[]>({
  max: 10_000,
  ttl: 1000,
  fetchMethod: (hostname) => lookup(hostname, { all: true }),
});
export const systemResolver: Resolver = (hostname) => recentLookups.forceFetch(hostname);

/**
 * The socket or the proxy is given the very addresses that were checked, so a name cannot change its answer in between.
 */
export async function openConnection({ guard, resolve, proxy }: WayOut, host: string, port: number): Promise<Socket> {
  const found = isIP(host) ? [host] : (await resolve(host).catch(() => [])).map(({ address }) => address);
  const refusals = found.map((address) => guard(host, address));
  const usable = found.filter((_, index) => !refusals[index]);
  const direct = usable.filter((address) => !proxy || proxy.isBypassedFor(address));
  if (direct.length > 0) return connectToFirst(direct, port, CONNECT_TIMEOUT_MS);
  const refusal = refusals.find(Boolean);
  // A proxy that resolves could pick any of the name's addresses, so none may be a refused one.
  if (proxy?.resolves && !refusal) return proxy.connect([host], port, CONNECT_TIMEOUT_MS);
  if (proxy && !proxy.resolves && usable.length > 0) return proxy.connect(usable, port, CONNECT_TIMEOUT_MS);
  throw refusal
    ? new ConnectFailure("blocked", refusal)
    : new ConnectFailure("dns", `The name ${host} does not resolve.`);
}

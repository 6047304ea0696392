import type { LookupAddress } from "node:dns";
import { isIP, type LookupFunction } from "node:net";
import { buildConnector } from "undici";
import { type Network, refusedRange } from "./address-guard.ts";
import { ConnectFailure } from "./transport-failure.ts";

export type Resolver = (hostname: string) => Promise<LookupAddress[]>;

/** A call's own timeout usually comes first. This one frees the socket of a call that has given up. */
const CONNECT_TIMEOUT_MS = 15_000;

function blocked(host: string, address: string, allowed: Network[]): ConnectFailure {
  const subject = host === address ? `${address} is` : `${host} resolves to ${address},`;
  return new ConnectFailure(
    "blocked",
    `${subject} a ${refusedRange(address, allowed)} address. The operator can allow it in SIGNALBOX_ALLOW_NETWORKS.`,
  );
}

/** The socket is given the very addresses that were checked, so a name cannot change its answer in between. */
export function guardedConnector(allowed: Network[], resolve: Resolver): buildConnector.connector {
  const lookup: LookupFunction = (hostname, _options, callback) => {
    const noAddress = (): void => callback(new ConnectFailure("dns", `The name ${hostname} does not resolve.`), []);
    resolve(hostname).then((found) => {
      const usable = found.filter(({ address }) => !refusedRange(address, allowed));
      if (usable.length > 0) callback(null, usable);
      else if (found[0]) callback(blocked(hostname, found[0].address, allowed), []);
      else noAddress();
    }, noAddress);
  };
  const connect = buildConnector({ lookup, autoSelectFamily: true, allowH2: false, timeout: CONNECT_TIMEOUT_MS });
  return (options, callback) => {
    const { hostname } = options;
    // Node looks up names only.
    if (!isIP(hostname) || !refusedRange(hostname, allowed)) connect(options, callback);
    else queueMicrotask(() => callback(blocked(hostname, hostname, allowed), null));
  };
}

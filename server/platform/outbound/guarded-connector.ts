import type { LookupAddress } from "node:dns";
import { isIP, type Socket } from "node:net";
import type { SecureContext } from "node:tls";
import { promisify } from "node:util";
import { buildConnector } from "undici";
import { type Network, parseNetworks, refusedRange } from "./address-guard.ts";
import { connectToFirst } from "./connect-to-first.ts";
import { mendAnswers } from "./mend-answers.ts";
import { ConnectFailure } from "./transport-failure.ts";

export type Resolver = (hostname: string) => Promise<LookupAddress[]>;

/** A call's own timeout usually comes first. This one frees the socket of a call that has given up. */
const CONNECT_TIMEOUT_MS = 15_000;

export interface Guard {
  allowed: Network[];
  /** What is said of an address that is refused. `range` is its kind, such as "private". */
  explain(host: string, address: string, range: string): string;
}

export function tenantGuard(entries: string[]): Guard {
  const explain: Guard["explain"] = (host, address, range) =>
    `${host === address ? `${address} is` : `${host} resolves to ${address},`} a ${range} address. The operator can allow it in SIGNALBOX_ALLOW_NETWORKS.`;
  return { allowed: parseNetworks(entries), explain };
}

/** A customer reads its failures, and is not told what a name resolves to inside the operator's network. */
export function customerGuard(entries: string[]): Guard {
  const allowed = parseNetworks(entries, "SIGNALBOX_ALLOW_CUSTOMER_NETWORKS");
  return { allowed, explain: (host) => `${host} is not a public address, so it cannot be called.` };
}

async function usableAddresses(hostname: string, { allowed, explain }: Guard, resolve: Resolver): Promise<string[]> {
  const found = isIP(hostname) ? [{ address: hostname }] : await resolve(hostname).catch(() => []);
  const usable = found.map(({ address }) => address).filter((address) => !refusedRange(address, allowed));
  if (usable.length > 0) return usable;
  const refused = found[0]?.address;
  if (refused)
    throw new ConnectFailure("blocked", explain(hostname, refused, refusedRange(refused, allowed) as string));
  throw new ConnectFailure("dns", `The name ${hostname} does not resolve.`);
}

/** The socket is given the very addresses that were checked, so a name cannot change its answer in between. */
export function guardedConnector(
  guard: Guard,
  resolve: Resolver,
  secureContext?: SecureContext,
): buildConnector.connector {
  const startTls = promisify(buildConnector({ allowH2: false, timeout: CONNECT_TIMEOUT_MS, secureContext }));
  async function connect(options: buildConnector.Options): Promise<Socket> {
    const secure = options.protocol === "https:";
    const addresses = await usableAddresses(options.hostname, guard, resolve);
    const socket = await connectToFirst(addresses, Number(options.port) || (secure ? 443 : 80), CONNECT_TIMEOUT_MS);
    return secure ? ((await startTls({ ...options, httpSocket: socket })) as Socket) : socket;
  }
  return (options, callback) => {
    connect(options).then(
      (socket) => callback(null, mendAnswers(socket)),
      (error: Error) => callback(error, null),
    );
  };
}

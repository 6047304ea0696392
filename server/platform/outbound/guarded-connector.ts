import type { LookupAddress } from "node:dns";
import { isIP, type Socket } from "node:net";
import { promisify } from "node:util";
import { buildConnector } from "undici";
import { type Network, refusedRange } from "./address-guard.ts";
import { connectToFirst } from "./connect-to-first.ts";
import { mendAnswers } from "./mend-answers.ts";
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

async function usableAddresses(hostname: string, allowed: Network[], resolve: Resolver): Promise<string[]> {
  const found = isIP(hostname) ? [{ address: hostname }] : await resolve(hostname).catch(() => []);
  const usable = found.map(({ address }) => address).filter((address) => !refusedRange(address, allowed));
  if (usable.length > 0) return usable;
  if (found[0]) throw blocked(hostname, found[0].address, allowed);
  throw new ConnectFailure("dns", `The name ${hostname} does not resolve.`);
}

/** The socket is given the very addresses that were checked, so a name cannot change its answer in between. */
export function guardedConnector(allowed: Network[], resolve: Resolver): buildConnector.connector {
  const startTls = promisify(buildConnector({ allowH2: false, timeout: CONNECT_TIMEOUT_MS }));
  async function connect(options: buildConnector.Options): Promise<Socket> {
    const secure = options.protocol === "https:";
    const addresses = await usableAddresses(options.hostname, allowed, resolve);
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

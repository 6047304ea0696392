import { connect, isIP, type Socket } from "node:net";
import { ConnectFailure } from "./transport-failure.ts";

/** RFC 8305's head start for an attempt. It doubles with each one that is open, so that only a few ever are. */
const HEAD_START_MS = 250;
const SOCKET_OPTIONS = { noDelay: true, keepAlive: true, keepAliveInitialDelay: 60_000 };

/** IPv6 and IPv4 in turn, beginning as the resolver does, so that a broken family costs only one head start. */
function alternating(addresses: string[]): string[] {
  const family = isIP(addresses[0] ?? "");
  const { first = [], other = [] } = Object.groupBy(addresses, (it) => (isIP(it) === family ? "first" : "other"));
  return addresses.flatMap((_, index) => [first[index] ?? [], other[index] ?? []].flat());
}

/**
 * Tries the addresses one after another, and gives the first socket that connects. Earlier attempts go on meanwhile.
 * Node's own `autoSelectFamily` ends each attempt when it begins the next, and so never reaches a distant host
 * whose other address is dead.
 */
export function connectToFirst(addresses: string[], port: number, timeoutMs: number): Promise<Socket> {
  const untried = alternating(addresses);
  const attempts = new Set<Socket>();
  const { promise, resolve, reject } = Promise.withResolvers<Socket>();
  let headStart: NodeJS.Timeout | undefined;
  let failure: NodeJS.ErrnoException | undefined;

  const deadline = setTimeout(() => {
    endAttempts();
    reject(new ConnectFailure("timeout", `The host did not accept the connection within ${timeoutMs / 1000} s.`));
  }, timeoutMs);

  function endAttempts(): void {
    clearTimeout(deadline);
    clearTimeout(headStart);
    for (const socket of attempts) socket.destroy();
    attempts.clear();
  }

  function tryNext(): void {
    clearTimeout(headStart);
    const host = untried.shift();
    if (host === undefined) return;
    const socket = connect({ host, port, ...SOCKET_OPTIONS });
    headStart = setTimeout(tryNext, HEAD_START_MS * 2 ** attempts.size);
    attempts.add(socket);
    socket.once("connect", () => {
      attempts.delete(socket);
      endAttempts();
      resolve(socket);
    });
    socket.on("error", (error: NodeJS.ErrnoException) => {
      if (!attempts.delete(socket)) return;
      // A refusal comes from the host, and so says more than the lack of a route to another of its addresses.
      if (failure?.code !== "ECONNREFUSED") failure = error;
      tryNext();
      if (attempts.size > 0) return;
      endAttempts();
      reject(failure);
    });
  }

  tryNext();
  return promise;
}

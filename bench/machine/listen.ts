import { once } from "node:events";
import { type AddressInfo, createServer, type Socket } from "node:net";
import { type SecureContext, TLSSocket } from "node:tls";

/** Serves raw connections on a free loopback port, and returns the port. */
export async function listen(
  resources: AsyncDisposableStack,
  serve: (socket: Socket) => void,
  secureContext?: SecureContext,
): Promise<number> {
  const sockets = new Set<Socket>();
  const server = createServer({ noDelay: true }, (plain) => {
    const socket = secureContext ? new TLSSocket(plain, { isServer: true, secureContext }) : plain;
    sockets.add(socket);
    // A pipeline that stops resets its connections. The ledger says whether anything was lost.
    socket.on("error", () => socket.destroy()).on("close", () => sockets.delete(socket));
    serve(socket);
  });
  await once(server.listen({ host: "127.0.0.1", port: 0, backlog: 4096 }), "listening");
  resources.defer(async () => {
    for (const socket of sockets) socket.destroy();
    await server[Symbol.asyncDispose]();
  });
  return (server.address() as AddressInfo).port;
}

export async function freePort(): Promise<number> {
  await using resources = new AsyncDisposableStack();
  return await listen(resources, () => {});
}

import { once } from "node:events";
import { type AddressInfo, connect, createServer, type Socket } from "node:net";

/** Less than a batch, and more than a greeting. */
const BATCH_BYTES = 450;

/** `request`: the receiver gets part of a batch. `answer`: it gets all, and the sender never hears so. */
export type Cut = "request" | "answer";

/** A TCP proxy on loopback that can cut the link in the middle of a batch. */
export class CuttingProxy {
  url = "";
  /** Decides, as each batch passes. */
  cut: () => Cut | undefined = () => undefined;
  readonly cuts: Cut[] = [];
  readonly #sockets = new Set<Socket>();
  readonly #server = createServer();

  static async start(port: number): Promise<CuttingProxy> {
    const proxy = new CuttingProxy();
    proxy.#server.on("connection", (near) => proxy.#join(near, connect(port, "127.0.0.1")));
    await once(proxy.#server.listen(0, "127.0.0.1"), "listening");
    proxy.url = `http://127.0.0.1:${(proxy.#server.address() as AddressInfo).port}`;
    return proxy;
  }

  #join(near: Socket, far: Socket): void {
    let bytes = 0;
    let cut: Cut | undefined;
    const close = () => {
      for (const socket of [near, far]) this.#sockets.delete(socket.destroy());
    };
    const sever = (how: Cut) => {
      this.cuts.push(how);
      close();
    };
    for (const socket of [near, far]) this.#sockets.add(socket.setNoDelay().on("error", close).on("close", close));
    near.on("data", (chunk: Buffer) => {
      if (bytes < BATCH_BYTES && bytes + chunk.length >= BATCH_BYTES) cut = this.cut();
      bytes += chunk.length;
      far.write(cut === "request" ? chunk.subarray(0, -1) : chunk);
      if (cut === "request") sever(cut);
    });
    far.on("data", (chunk: Buffer) => {
      bytes = 0;
      if (cut) sever(cut);
      else near.write(chunk);
    });
  }

  async [Symbol.asyncDispose](): Promise<void> {
    this.#server.close();
    for (const socket of this.#sockets) socket.destroy();
  }
}

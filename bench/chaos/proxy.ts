import { connect, type NetConnectOpts, type Socket } from "node:net";
import { listen } from "../machine/listen.ts";

export interface FaultyProxy {
  port: number;
  /** Resets every connection. */
  cut(): void;
  /** Every present connection stays open and carries nothing more, for ever. New ones work. */
  stall(): void;
}

/** While there is no target, connections are refused. */
export async function startProxy(
  resources: AsyncDisposableStack,
  target: () => NetConnectOpts | undefined,
): Promise<FaultyProxy> {
  const pairs = new Set<[Socket, Socket]>();
  const port = await listen(resources, (near) => {
    const address = target();
    if (!address) return void near.resetAndDestroy();
    const far = connect(address);
    const pair: [Socket, Socket] = [near, far];
    pairs.add(pair);
    near.pipe(far).pipe(near);
    // Once stalled, the near end hears nothing, not even that the far end has closed.
    far.on("error", () => undefined).on("close", () => pairs.delete(pair) && near.destroy());
    near.on("close", () => far.destroy());
  });
  return {
    port,
    cut(): void {
      for (const [near] of pairs) near.resetAndDestroy();
    },
    stall(): void {
      for (const [near, far] of pairs) {
        near.unpipe(far).resume();
        far.unpipe(near).resume();
      }
      pairs.clear();
    },
  };
}

import { randomBytes } from "node:crypto";
import { join } from "node:path";
import { startReceiver } from "../load/receiver.ts";
import { describePackage } from "../machine/describe-package.ts";
import { freePort } from "../machine/listen.ts";
import { isListening, type Running, startProcess } from "../machine/start-process.ts";
import { temporaryFolder } from "../machine/temporary-folder.ts";
import { type FrontSettings, QUEUE } from "./peers/peer.ts";
import type { Mode, Pipeline, Route, Store } from "./pipeline.ts";

/** Starts a peer's store, and runs peers/NAME.ts in front of it, afresh for each change of mode. */
export async function startPeer(
  resources: AsyncDisposableStack,
  name: string,
  packages: string[],
  startStore?: (resources: AsyncDisposableStack, folder: string) => Promise<Store>,
): Promise<Pipeline> {
  const versions = packages.map(describePackage);
  const folder = await temporaryFolder(resources);
  const store = await startStore?.(resources, folder);
  const receiver = await startReceiver(resources);
  receiver.secret = randomBytes(24).toString("base64");
  const token = randomBytes(24).toString("hex");
  let running: (Running & { mode: Mode; port: number }) | undefined;

  async function startFront(mode: Mode): Promise<NonNullable<typeof running>> {
    await running?.stop();
    const port = await freePort();
    const { url: webhookUrl, secret } = receiver;
    const settings: FrontSettings = { mode, port, token, secret, webhookUrl, storeUrl: store?.url ?? "" };
    const front = await startProcess(resources, {
      command: process.execPath,
      args: [join(import.meta.dirname, "peers", `${name}.ts`)],
      env: { FRONT_SETTINGS: JSON.stringify(settings), NODE_ENV: "production" },
      folder,
      isReady: () => isListening(port),
    });
    return { ...front, mode, port };
  }

  return {
    versions: store ? [store.version, ...versions] : versions,
    async use(mode: Mode): Promise<Route> {
      if (running?.mode !== mode) running = await startFront(mode);
      const processes = { front: [running.pid], store: store ? [store.pid] : [] };
      return { port: running.port, token, queue: QUEUE, ledger: receiver.ledger, processes };
    },
  };
}

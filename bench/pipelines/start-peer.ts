import { randomBytes } from "node:crypto";
import { join } from "node:path";
import { trustingReceivers } from "../load/certificate.ts";
import { type Endpoints, startEndpoints } from "../load/endpoints.ts";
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
  const token = randomBytes(24).toString("hex");
  const trust = await trustingReceivers(folder);
  const started = new Map<Mode, Endpoints>();
  let running: (Running & { mode: Mode; port: number }) | undefined;

  async function startFront(mode: Mode, { urls, secret }: Endpoints): Promise<NonNullable<typeof running>> {
    await running?.stop();
    const port = await freePort();
    const settings: FrontSettings = { mode, port, token, secret, webhookUrls: urls, storeUrl: store?.url ?? "" };
    const front = await startProcess(resources, {
      command: process.execPath,
      args: [join(import.meta.dirname, "peers", `${name}.ts`)],
      env: { ...trust, FRONT_SETTINGS: JSON.stringify(settings), NODE_ENV: "production" },
      folder,
      isReady: () => isListening(port),
    });
    return { ...front, mode, port };
  }

  return {
    versions: store ? [store.version, ...versions] : versions,
    async use(mode: Mode): Promise<Route> {
      const key = mode === "hold" ? "deliver" : mode;
      const endpoints = started.get(key) ?? (await startEndpoints(resources, key));
      started.set(key, endpoints);
      if (running?.mode !== mode) running = await startFront(mode, endpoints);
      const processes = { front: [running.pid], store: store ? [store.pid] : [] };
      return { port: running.port, token, queue: QUEUE, processes, ...endpoints.addressing };
    },
  };
}

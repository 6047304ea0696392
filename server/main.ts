import type { AddressInfo } from "node:net";
import { startAccounts } from "./accounts/start-accounts.ts";
import { startAlerts } from "./alerts/start-alerts.ts";
import type { StartFeature } from "./api/feature.ts";
import type { Services } from "./api/services.ts";
import { Catalogs } from "./catalog/catalogs.ts";
import { startChannels } from "./channels/start-channels.ts";
import { createHttpServer } from "./http/create-http-server.ts";
import { startBoss } from "./lanes/boss.ts";
import { Lanes } from "./lanes/lanes.ts";
import { Sweep } from "./lanes/sweep.ts";
import { Allowance } from "./messages/allowance.ts";
import { Committer } from "./messages/commit/committer.ts";
import type { Engine } from "./messages/engine.ts";
import { MessageLoader } from "./messages/message-loader.ts";
import { takeUpHooks } from "./messages/take-up.ts";
import { startMonitoring } from "./monitoring/start-monitoring.ts";
import { startOpenApi } from "./openapi/start-open-api.ts";
import { type Clock, systemClock } from "./platform/clock.ts";
import type { Config } from "./platform/config.ts";
import { OutboundClient } from "./platform/outbound/outbound-client.ts";
import { closePlatform, createPlatform } from "./platform/platform.ts";
import { Waiters } from "./readers/waiters.ts";
import { startRecovery } from "./recovery/start-recovery.ts";
import { appRouter } from "./router.ts";
import { startSources } from "./sources/start-sources.ts";
import { TokenCache } from "./tenants/token-cache.ts";
import { startTriggering } from "./triggering/start-triggering.ts";
import { startTriggers } from "./triggers/start-triggers.ts";
import { Dispatcher } from "./webhooks/dispatcher.ts";

const features: StartFeature[] = [
  startAccounts,
  startTriggers,
  startTriggering,
  startChannels,
  startRecovery,
  startSources,
  startAlerts,
  startMonitoring,
  (services, http) => startOpenApi(services, http, appRouter),
];

export interface Server {
  services: Services;
  port: number;
  /** Answers the requests and settles the calls that are under way, and then lets go of everything. */
  stop(): Promise<void>;
}

async function createServices(config: Config, clock: Clock, stopping: AbortSignal): Promise<Services> {
  const platform = createPlatform(config, clock, stopping);
  const settings = { ...platform, catalogs: new Catalogs(platform) };
  const engine: Engine = { ...settings, committer: new Committer(settings), allowance: new Allowance(settings) };
  engine.committer.use(takeUpHooks);
  const boss = await startBoss(platform);
  const lanes = new Lanes(engine, boss);
  const outbound = new OutboundClient(platform);
  return {
    ...engine,
    boss,
    lanes,
    outbound,
    sweep: new Sweep(engine, lanes, boss),
    dispatcher: new Dispatcher({ ...engine, outbound }),
    tokens: new TokenCache(platform),
    waiters: new Waiters(engine),
    loader: new MessageLoader(platform.enginePool, 3),
  };
}

/** Starts one process's share of Signalbox on a migrated database. */
export async function startServer(
  config: Config,
  listen: { host: string; port: number },
  clock: Clock = systemClock,
): Promise<Server> {
  const stopping = new AbortController();
  const services = await createServices(config, clock, stopping.signal);
  const { notices, lanes, sweep, dispatcher, outbound, boss, activity } = services;
  const http = createHttpServer(services, appRouter);

  const stop = async (): Promise<void> => {
    stopping.abort();
    await Promise.all([http.close(), lanes.stop(), dispatcher.stop()]);
    await boss.stop({ close: false, timeout: 10_000 });
    await activity.idle();
    await outbound.close();
    await closePlatform(services);
  };
  try {
    await notices.start();
    await dispatcher.start();
    for (const start of features) await start(services, http);
    await lanes.start();
    await http.listen(listen);
  } catch (error) {
    await stop();
    throw error;
  }
  if (config.role !== "web") sweep.start();
  return { services, port: (http.server.address() as AddressInfo).port, stop };
}

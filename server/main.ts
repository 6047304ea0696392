import type { AddressInfo } from "node:net";
import { startAcknowledgements } from "./delivery/acknowledgements/acknowledgement-hooks.ts";
import { startChannels } from "./delivery/channels/start-channels.ts";
import { sealClearHeaders } from "./delivery/endpoints/seal-clear-headers.ts";
import { startTriggering } from "./delivery/programs/start-triggering.ts";
import { startTriggers } from "./delivery/triggers/start-triggers.ts";
import { Dispatcher } from "./delivery/webhooks/dispatcher.ts";
import { Committer } from "./engine/commit/committer.ts";
import type { Engine } from "./engine/engine.ts";
import { createSettingsHost } from "./engine/engine.ts";
import { Lanes } from "./engine/lanes/lanes.ts";
import { Sweep } from "./engine/lanes/sweep.ts";
import { Allowance } from "./engine/messages/allowance.ts";
import { MessageLoader } from "./engine/messages/message-loader.ts";
import { Waiters } from "./engine/readers/waiters.ts";
import { startRetention } from "./engine/retention/start-retention.ts";
import { startSchedules } from "./engine/schedules/start-schedules.ts";
import { startAlerts } from "./health/alerts/start-alerts.ts";
import { startMonitoring } from "./health/start-monitoring.ts";
import { startRecovery } from "./history/recovery/start-recovery.ts";
import { startForgettingRefusals } from "./history/refusals/forget-refusals.ts";
import { RefusalRecorder } from "./history/refusals/recorder.ts";
import { TokenCache } from "./identity/tenants/token-cache.ts";
import { startAccounts } from "./interfaces/accounts/start-accounts.ts";
import type { StartFeature } from "./interfaces/api/feature.ts";
import type { Services } from "./interfaces/api/services.ts";
import { startReopeningQueues } from "./interfaces/configuration/reopen-queues.ts";
import { createHttpServer } from "./interfaces/http/create-http-server.ts";
import { addMetricsRoutes } from "./interfaces/http/metrics-routes.ts";
import { addTransferRoute } from "./interfaces/http/transfer-route.ts";
import { startOpenApi } from "./interfaces/openapi/start-open-api.ts";
import { appRouter } from "./interfaces/routers/app-router.ts";
import { startSources } from "./interfaces/sources/start-sources.ts";
import { startBoss } from "./platform/boss.ts";
import { type Clock, systemClock } from "./platform/clock.ts";
import type { Config } from "./platform/config.ts";
import { followSecret } from "./platform/follow-secret.ts";
import { OutboundClient } from "./platform/outbound/outbound-client.ts";
import { closePlatform, createPlatform } from "./platform/platform.ts";

const features: StartFeature[] = [
  // First, since the others may call an endpoint.
  sealClearHeaders,
  startAccounts,
  startTriggers,
  startTriggering,
  startAcknowledgements,
  (services) => startChannels(services, services.lanes),
  (services, http) => addTransferRoute(http, services),
  (services, http) => addMetricsRoutes(http, services),
  startRecovery,
  startReopeningQueues,
  startRetention,
  startForgettingRefusals,
  startSources,
  startSchedules,
  startAlerts,
  startMonitoring,
  (services, http) => startOpenApi(services, http, appRouter),
];

export interface Server {
  services: Services;
  port: number;
  /** Resolves if the installation is given a secret that this process lacks. It must then be stopped. */
  lockedOut: Promise<void>;
  /** Answers the requests and settles the calls that are under way, and then lets go of everything. */
  stop(): Promise<void>;
}

async function createServices(config: Config, clock: Clock, stopping: AbortSignal): Promise<Services> {
  const platform = createPlatform(config, clock, stopping);
  const settings = createSettingsHost(platform);
  const boss = await startBoss(platform);
  const engine: Engine = { ...settings, boss, committer: new Committer(settings), allowance: new Allowance(settings) };
  const lanes = new Lanes(engine, boss);
  const outbound = new OutboundClient(platform);
  return {
    ...engine,
    lanes,
    outbound,
    sweep: new Sweep(engine, lanes, boss),
    dispatcher: new Dispatcher({ ...engine, outbound }),
    tokens: new TokenCache(platform),
    refusals: new RefusalRecorder(settings),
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
    await services.refusals.stop();
    await outbound.close();
    await closePlatform(services);
  };
  const lockedOut = Promise.withResolvers<void>();
  try {
    await notices.start();
    await followSecret(services, lockedOut.resolve);
    await dispatcher.start();
    for (const start of features) await start(services, http);
    await lanes.start();
    await http.listen(listen);
  } catch (error) {
    await stop();
    throw error;
  }
  if (config.role !== "web") sweep.start();
  return { services, port: (http.server.address() as AddressInfo).port, lockedOut: lockedOut.promise, stop };
}

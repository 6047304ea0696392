import { accountsRouter } from "./accounts/router.ts";
import { alertsRouter } from "./alerts/router.ts";
import { router } from "./api/procedures.ts";
import { browsingRouter } from "./browsing/router.ts";
import { channelsRouter } from "./channels/router.ts";
import { configurationRouter } from "./configuration/router.ts";
import { endpointsRouter } from "./endpoints/router.ts";
import { inboxRouter } from "./inbox/router.ts";
import { listenRouter } from "./listen/router.ts";
import { managersRouter } from "./managers/router.ts";
import { monitoringRouter } from "./monitoring/router.ts";
import { mqscRouter } from "./mqsc/router.ts";
import { operatorRouter } from "./operator/router.ts";
import { processesRouter } from "./processes/router.ts";
import { queuesRouter } from "./queues/router.ts";
import { readersRouter } from "./readers/router.ts";
import { recoveryRouter } from "./recovery/router.ts";
import { rulesRouter } from "./rules/router.ts";
import { sourcesRouter } from "./sources/router.ts";
import { tracingRouter } from "./tracing/router.ts";
import { triggeringRouter } from "./triggering/router.ts";
import { triggersRouter } from "./triggers/router.ts";

export const appRouter = router({
  queues: queuesRouter,
  readers: readersRouter,
  browsing: browsingRouter,
  recovery: recoveryRouter,
  endpoints: endpointsRouter,
  rules: rulesRouter,
  triggers: triggersRouter,
  processes: processesRouter,
  triggering: triggeringRouter,
  managers: managersRouter,
  channels: channelsRouter,
  tracing: tracingRouter,
  sources: sourcesRouter,
  mqsc: mqscRouter,
  configuration: configurationRouter,
  alerts: alertsRouter,
  monitoring: monitoringRouter,
  listen: listenRouter,
  inbox: inboxRouter,
  accounts: accountsRouter,
  operator: operatorRouter,
});

export type AppRouter = typeof appRouter;

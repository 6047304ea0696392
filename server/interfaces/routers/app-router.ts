import { router } from "../api/procedures.ts";
import { accountsRouter } from "./accounts.ts";
import { alertsRouter } from "./alerts.ts";
import { browsingRouter } from "./browsing.ts";
import { bulkRouter } from "./bulk.ts";
import { channelsRouter } from "./channels.ts";
import { configurationRouter } from "./configuration.ts";
import { customersRouter } from "./customers.ts";
import { endpointsRouter } from "./endpoints.ts";
import { inboxRouter } from "./inbox.ts";
import { listenRouter } from "./listen.ts";
import { managersRouter } from "./managers.ts";
import { monitoringRouter } from "./monitoring.ts";
import { mqscRouter } from "./mqsc.ts";
import { operatorRouter } from "./operator.ts";
import { outboxRouter } from "./outbox.ts";
import { portalRouter } from "./portal.ts";
import { portalAdminRouter } from "./portal-admin.ts";
import { processesRouter } from "./processes.ts";
import { queuesRouter } from "./queues.ts";
import { readersRouter } from "./readers.ts";
import { recoveryRouter } from "./recovery.ts";
import { refusalsRouter } from "./refusals.ts";
import { rulesRouter } from "./rules.ts";
import { schedulesRouter } from "./schedules.ts";
import { sourcesRouter } from "./sources.ts";
import { subscriptionsRouter } from "./subscriptions.ts";
import { topicsRouter } from "./topics.ts";
import { tracingRouter } from "./tracing.ts";
import { triggeringRouter } from "./triggering.ts";
import { triggersRouter } from "./triggers.ts";

export const appRouter = router({
  queues: queuesRouter,
  topics: topicsRouter,
  subscriptions: subscriptionsRouter,
  bulk: bulkRouter,
  customers: customersRouter,
  readers: readersRouter,
  outbox: outboxRouter,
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
  schedules: schedulesRouter,
  refusals: refusalsRouter,
  mqsc: mqscRouter,
  configuration: configurationRouter,
  alerts: alertsRouter,
  monitoring: monitoringRouter,
  listen: listenRouter,
  inbox: inboxRouter,
  accounts: accountsRouter,
  portal: portalRouter,
  portalAdmin: portalAdminRouter,
  operator: operatorRouter,
});

export type AppRouter = typeof appRouter;

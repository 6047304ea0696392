import type { StartFeature } from "../api/feature.ts";
import { onSchedule } from "../lanes/boss.ts";
import { finishDeletions } from "../operator/delete-tenant.ts";
import { addAuditExportRoute } from "./audit-export-route.ts";
import { addAuthRoutes } from "./auth-routes.ts";
import { forgetExpired } from "./forget-expired.ts";
import { createSetupLink } from "./set-up.ts";

export const startAccounts: StartFeature = async (services, http) => {
  const { config, boss, log } = services;
  if (config.role !== "web") {
    await onSchedule(boss, "accounts", "*/10 * * * *", async () => {
      await forgetExpired(services);
      await finishDeletions(services);
    });
  }
  if (config.role === "worker") return;
  addAuthRoutes(http, services);
  addAuditExportRoute(http, services);
  const link = log.isLevelEnabled("warn") && (await createSetupLink(services));
  if (link) console.log(`Make the first account at ${link}`);
};

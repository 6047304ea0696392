import { forgetExpired } from "../../identity/accounts/forget-expired.ts";
import { finishDeletions } from "../../identity/operator/delete-tenant.ts";
import { onSchedule } from "../../platform/boss.ts";
import type { StartFeature } from "../api/feature.ts";
import { addAuditExportRoute } from "./audit-export-route.ts";
import { addAuthRoutes } from "./auth-routes.ts";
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

import type { StartFeature } from "../../interfaces/api/feature.ts";
import { addAuditExportRoute } from "../../interfaces/http/audit-export-route.ts";
import { addAuthRoutes } from "../../interfaces/http/auth-routes.ts";
import { onSchedule } from "../../platform/boss.ts";
import { finishDeletions } from "../operator/delete-tenant.ts";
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

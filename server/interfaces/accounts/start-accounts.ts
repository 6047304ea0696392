import { forgetExpired } from "../../identity/accounts/forget-expired.ts";
import { finishDeletions } from "../../identity/operator/delete-tenant.ts";
import { every } from "../../platform/periodic.ts";
import type { StartFeature } from "../api/feature.ts";
import { addAuditExportRoute } from "./audit-export-route.ts";
import { addAuthRoutes } from "./auth-routes.ts";
import { completeAddresses } from "./complete-addresses.ts";
import { createSetupLink } from "./set-up.ts";
import { addSignOnRoutes } from "./sign-on-routes.ts";

export const startAccounts: StartFeature = async (services, http) => {
  const { config, log } = services;
  await every(services, { name: "accounts", periodMs: 600_000, offsetMs: 7000 }, async () => {
    await forgetExpired(services);
    await finishDeletions(services);
  });
  if (config.role === "worker") return;
  addAuthRoutes(http, services);
  addSignOnRoutes(http, services);
  addAuditExportRoute(http, services);
  completeAddresses(http, services);
  const link = config.printsSetupLink && log.isLevelEnabled("warn") && (await createSetupLink(services));
  if (link) console.log(`Make the first account at ${link}`);
};

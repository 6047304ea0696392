import type { StartFeature } from "../api/feature.ts";
import { addAuthRoutes } from "./auth-routes.ts";
import { createSetupLink } from "./set-up.ts";

export const startAccounts: StartFeature = async (services, http) => {
  if (services.config.role === "worker") return;
  addAuthRoutes(http, services);
  const link = services.log.isLevelEnabled("warn") && (await createSetupLink(services));
  if (link) console.log(`Make the first account at ${link}`);
};

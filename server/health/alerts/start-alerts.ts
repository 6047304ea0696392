import type { CallHost } from "../../delivery/webhooks/call-endpoint.ts";
import { every } from "../../platform/periodic.ts";
import { SAMPLE_MS } from "../metrics/steps.ts";
import { forgetNotifications, sendNotifications } from "./send-notifications.ts";
import { watchAlerts } from "./watch-alerts.ts";

export function startAlerts(services: CallHost): void {
  if (services.config.role === "web") return;
  // Just after each sample, which tells the ages.
  every(services, { periodMs: SAMPLE_MS, offsetMs: 1000 }, "watching alerts", async () => {
    await watchAlerts(services);
    await sendNotifications(services);
  });
  every(services, { periodMs: 3_600_000, offsetMs: 5000 }, "forgetting notifications", () =>
    forgetNotifications(services),
  );
}

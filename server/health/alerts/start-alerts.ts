import type { CallHost } from "../../delivery/webhooks/call-endpoint.ts";
import type { RefusalHost } from "../../history/refusals/recorder.ts";
import { every } from "../../platform/periodic.ts";
import { SAMPLE_MS } from "../metrics/steps.ts";
import { sendNotifications } from "./send-notifications.ts";
import { watchAlerts } from "./watch-alerts.ts";

export function startAlerts(services: CallHost & RefusalHost): Promise<void> {
  // Just after each sample, which tells the ages.
  return every(services, { name: "alerts", periodMs: SAMPLE_MS, offsetMs: 1000 }, async (run) => {
    await watchAlerts(services, run);
    await sendNotifications(services);
  });
}

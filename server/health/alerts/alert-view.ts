import { z } from "zod";
import type { Definition } from "../../catalog/kinds.ts";
import { flatten, Named } from "../../catalog/listing.ts";
import { AlertSettings } from "../../catalog/settings/alert.ts";
import type { Caller } from "../../engine/caller.ts";
import { isoTime, Time } from "../../platform/clock.ts";
import { FiringAlert, firingAlerts } from "../status/firing-alerts.ts";
import { AlertEvent } from "./alert-event.ts";

const SHOWN_NOTIFICATIONS = 50;

export const AlertView = z.object({
  ...Named.shape,
  ...AlertSettings.shape,
  firing: FiringAlert.omit({ name: true }).nullable(),
});
type AlertView = z.infer<typeof AlertView>;

export async function alertViews({ services, catalog }: Caller, alerts: Definition<"alert">[]): Promise<AlertView[]> {
  const firing = new Map((await firingAlerts(services, catalog)).map((it) => [it.name, it]));
  return alerts.map((alert) => ({ ...flatten(alert), firing: firing.get(alert.name) ?? null }));
}

export async function alertView(caller: Caller, alert: Definition<"alert">): Promise<AlertView> {
  return (await alertViews(caller, [alert]))[0] as AlertView;
}

export const NotificationView = z.object({
  id: z.string(),
  via: z.enum(["webhook", "mail"]),
  recipient: z.string().describe("The endpoint's name, or the address."),
  event: AlertEvent,
  state: z.enum(["sending", "sent", "failed"]),
  attempts: z.int(),
  error: z.string().nullable().describe("Why the last attempt failed."),
  nextAttemptAt: Time.nullable(),
  sentAt: Time.nullable(),
});
type NotificationView = z.infer<typeof NotificationView>;

/** Newest first. */
export async function recentNotifications({ services, scope }: Caller, alertId?: number): Promise<NotificationView[]> {
  const rows = await services.prisma.alertNotification.findMany({
    where: { tenantId: scope.tenantId, alertId },
    orderBy: { id: "desc" },
    take: SHOWN_NOTIFICATIONS,
  });
  return rows.map(({ key, via, recipient, event, attempts, error, dueAt, sentAt }) => ({
    ...{ id: key, via: via as NotificationView["via"], recipient, event: event as AlertEvent, attempts, error },
    state: sentAt ? "sent" : dueAt ? "sending" : "failed",
    nextAttemptAt: dueAt ? isoTime(dueAt) : null,
    sentAt: sentAt ? isoTime(sentAt) : null,
  }));
}

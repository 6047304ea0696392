import type { CallHost } from "../../delivery/webhooks/call-endpoint.ts";
import { callEndpoint } from "../../delivery/webhooks/call-endpoint.ts";
import { rowsOf, type Statement } from "../../platform/database.ts";
import { Refusal } from "../../platform/errors.ts";
import { sendMail } from "../../platform/mail.ts";
import type { Platform } from "../../platform/platform.ts";
import { catalogIfAny } from "../status/catalog-if-any.ts";
import { type AlertEvent, alertMail } from "./alert-event.ts";

const RETRY_FOR_MS = 24 * 3_600_000;
const LONGEST_DELAY_MS = 600_000;
const KEPT_MS = 30 * 24 * 3_600_000;
/** After this, and a webhook's own timeout, a notification whose sender was killed is sent by another. */
const CLAIM_MS = 60_000;

interface Notification {
  id: number;
  tenantId: number;
  alertId: number;
  via: "webhook" | "mail";
  recipient: string;
  key: string;
  at: number;
  event: AlertEvent;
  attempts: number;
}

/**
 * Only each recipient's first, so that a recovery never overtakes its firing; and at most 20 for a tenant.
 * $2 to $4 narrow it to one recipient of one alert, unless they are null.
 */
const claimDue: Statement = {
  // Unnamed, so that it is planned for whether it is narrowed.
  name: "",
  text: `
    with first as (
      select distinct on (alert_id, via, recipient) id, tenant_id, due_at from alert_notification
      where due_at is not null and ($2::int is null or (alert_id, via, recipient) = ($2, $3, $4))
      order by alert_id, via, recipient, id
    ), due as (
      select id, row_number() over (partition by tenant_id order by due_at) as place from first where due_at <= $1)
    update alert_notification n set attempts = attempts + 1, due_at = $1 + ${CLAIM_MS} + 1000 * coalesce((
      select (settings->>'timeoutSeconds')::float8 from definition
      where via = 'webhook' and tenant_id = n.tenant_id and kind = 'endpoint' and manager = '' and name = recipient), 0)
    where id in (select id from due where place <= 20) and due_at <= $1
    returning id, tenant_id as "tenantId", alert_id as "alertId", via, recipient, key, at, event, attempts`,
};

const giveUpForSilenced: Statement = {
  name: "give-up-for-silenced-alerts",
  text: `
    update alert_notification n
    set due_at = null, error = 'The alert has been ' || case when d.deleted then 'deleted.' else 'disabled.' end
    from definition d
    where n.due_at is not null and d.id = n.alert_id and (d.deleted or d.settings->>'enabled' = 'false')`,
};

/**
 * Gives the cause of a failure, or null. It ignores the endpoint's breaker and limits, since the alert may be about
 * those.
 */
async function attempt(
  services: CallHost,
  { tenantId, via, recipient, key, event }: Notification,
): Promise<string | null> {
  if (via === "mail") {
    return sendMail(services, alertMail(event, recipient)).then(
      () => null,
      (error: unknown) => {
        if (error instanceof Refusal) return error.message;
        // The operator's mail server is not the tenant's to see.
        services.log.warn({ err: error }, "an alert could not be mailed");
        return "The mail server did not take it. The operator's log has the cause.";
      },
    );
  }
  const endpoint = (await catalogIfAny(services, tenantId))?.find("endpoint", recipient);
  if (!endpoint) return `The endpoint "${recipient}" has been deleted.`;
  if (endpoint.settings.paused) return `The endpoint "${recipient}" is paused.`;
  const { kind, attempt } = await callEndpoint(services, endpoint, {
    webhookId: key,
    headers: { "content-type": "application/json" },
    body: Buffer.from(JSON.stringify(event)),
    wantResponse: false,
  });
  return kind === "delivered" ? null : (attempt.detail ?? `The endpoint answered ${attempt.status}.`);
}

/** Gives whether it was taken. */
async function send(services: CallHost, notification: Notification): Promise<boolean> {
  const { id, at, attempts } = notification;
  const error = await attempt(services, notification);
  const now = services.clock.now();
  const retryAt = now - at < RETRY_FOR_MS ? now + Math.min(2500 * 2 ** attempts, LONGEST_DELAY_MS) : null;
  await services.prisma.alertNotification.updateMany({
    where: { id, attempts },
    data: error === null ? { sentAt: now, dueAt: null, error } : { dueAt: retryAt, error },
  });
  return error === null;
}

/**
 * Goes on with the recipient's later notifications. One check can add two, so sending one for each check would fall
 * ever further behind.
 */
async function sendWithThoseBehind(services: CallHost, first: Notification): Promise<void> {
  const { pool, clock, stopping } = services;
  let next: Notification | undefined = first;
  while (next && (await send(services, next)) && !stopping.aborted)
    [next] = await rowsOf<Notification>(pool, claimDue, [clock.now(), first.alertId, first.via, first.recipient]);
}

/** It does not wait for them, so that one that hangs holds up no other. */
export async function sendNotifications(services: CallHost): Promise<void> {
  const { pool, clock, activity, log, stopping } = services;
  if (stopping.aborted) return;
  await rowsOf(pool, giveUpForSilenced);
  for (const notification of await rowsOf<Notification>(pool, claimDue, [clock.now(), null, null, null])) {
    activity
      .track(sendWithThoseBehind(services, notification))
      .catch((error: unknown) => log.warn({ err: error }, "sending an alert failed"));
  }
}

export async function forgetNotifications({ prisma, clock }: Platform): Promise<void> {
  await prisma.alertNotification.deleteMany({ where: { at: { lt: clock.now() - KEPT_MS } } });
}

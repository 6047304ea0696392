import { z } from "zod";
import type { Definition } from "../../catalog/kinds.ts";
import { webhookOf } from "../../catalog/webhook-of.ts";
import type { Caller } from "../../engine/caller.ts";
import type { Engine } from "../../engine/engine.ts";
import { isoTime, Time } from "../../platform/clock.ts";
import { rowsOf, type Statement } from "../../platform/database.ts";
import type { Platform } from "../../platform/platform.ts";
import { ShownBreaker, showBreaker } from "../endpoints/open-breakers.ts";
import { ShownAttempt, showAttempt } from "../endpoints/recent-attempts.ts";
import type { LoggedAttempt } from "../webhooks/attempt-log.ts";
import { breakerKey, type OpenBreaker } from "../webhooks/breakers.ts";
import type { Dispatcher } from "../webhooks/dispatcher.ts";

type Subscription = Definition<"subscription">;

export const MOST_DEAD_LETTERS_COUNTED = 1000;

export const SubscriptionHealth = z.object({
  status: z
    .enum(["active", "failing", "down", "paused", "switchedOff"])
    .describe("`failing` from a failed call until one succeeds; `down` while the breaker is open."),
  backlog: z.int().describe("Copies that wait for a retry, for the webhook, or for an earlier one of their group."),
  deadLetters: z.int().describe(`Counted up to ${MOST_DEAD_LETTERS_COUNTED}.`),
  failingSince: Time.nullable(),
  breaker: ShownBreaker.nullable(),
  lastFailure: ShownAttempt.nullable(),
});
export type SubscriptionHealth = z.infer<typeof SubscriptionHealth>;

interface Row {
  id: number;
  backlog: number;
  deadLetters: number;
  failingSince: number | null;
  lastFailure: LoggedAttempt | null;
  breaker: OpenBreaker | null;
}

const readRows: Statement = {
  name: "subscription-health",
  text: `
    select k.id, coalesce((select waiting from backlog where subscription_id = k.id), 0) as backlog,
      (select count(*) from (
        select from delivery where subscription_id = k.id and strpos(data::text, '"deadLetter":') > 0
          and data->'shadow' is null limit ${MOST_DEAD_LETTERS_COUNTED}) letters) as "deadLetters",
      s.failing_since as "failingSince", s.failures->0 as "lastFailure",
      case when s.breaker_key is not null then json_build_object('endpointId', k.id, 'key', s.breaker_key,
        'cause', s.breaker_cause, 'openedAt', s.opened_at, 'probeAt', s.probe_at, 'failedProbes', s.failed_probes)
      end as breaker
    from unnest($1::int[]) k(id) left join lateral (select * from endpoint_state where endpoint_id = k.id limit 1) s on true`,
};

function describeHealth(subscription: Subscription, row: Row): SubscriptionHealth {
  const { backlog, deadLetters, failingSince, lastFailure } = row;
  const webhook = webhookOf(subscription);
  // A breaker that opened for an earlier URL no longer holds anything back.
  const breaker = webhook && row.breaker?.key === breakerKey(webhook) ? row.breaker : null;
  const running = breaker ? "down" : failingSince === null ? "active" : "failing";
  return {
    status: subscription.settings.switchedOff ? "switchedOff" : webhook?.settings.paused ? "paused" : running,
    backlog,
    deadLetters,
    failingSince: failingSince === null ? null : isoTime(failingSince),
    breaker: breaker && showBreaker(breaker),
    lastFailure: lastFailure && showAttempt(lastFailure),
  };
}

export type HealthOf = (subscription: Subscription) => SubscriptionHealth;

/** Reads the health that the processes last saved, which they do every few seconds. */
export async function readSavedHealth({ pool }: Platform, subscriptions: Subscription[]): Promise<HealthOf> {
  const ids = subscriptions.map(({ id }) => id);
  const rows = new Map((ids.length > 0 ? await rowsOf<Row>(pool, readRows, [ids]) : []).map((row) => [row.id, row]));
  return (subscription) => describeHealth(subscription, rows.get(subscription.id) as Row);
}

/** Gives a function that describes any of these subscriptions. */
export async function readSubscriptionHealth(
  { services }: Caller<Engine & { dispatcher: Dispatcher }>,
  subscriptions: Subscription[],
): Promise<HealthOf> {
  await services.dispatcher.attempts.save();
  return readSavedHealth(services, subscriptions);
}

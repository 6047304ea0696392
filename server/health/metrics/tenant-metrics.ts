import { allowedQueueIds } from "../../catalog/allowed-queues.ts";
import { subscriptionsByTopic } from "../../catalog/indexes.ts";
import { type Definition, keyOf } from "../../catalog/kinds.ts";
import { holdsMessages } from "../../catalog/settings/queue.ts";
import { shownKindOf } from "../../catalog/shown-kind.ts";
import { channelStatuses } from "../../delivery/channels/channel-status.ts";
import type { Caller } from "../../engine/caller.ts";
import type { Engine } from "../../engine/engine.ts";
import type { QueueState } from "../../engine/messages/queue-state.ts";
import { readStates } from "../../engine/messages/read-states.ts";
import type { RefusalHost } from "../../history/refusals/recorder.ts";
import { readHealth } from "../status/endpoint-health.ts";
import { failingSubscriptions } from "../status/failing-subscriptions.ts";
import { firingAlerts } from "../status/firing-alerts.ts";
import { metric } from "./exposition.ts";
import { type Flow, flowMetrics } from "./flow-metrics.ts";

async function queueMetrics({ services, scope, catalog }: Caller<Engine & RefusalHost>): Promise<string[]> {
  const { pool, clock } = services;
  const [states, { rows }] = await Promise.all([
    readStates(pool, scope.tenantId, allowedQueueIds(catalog, scope, "peek") ?? undefined),
    pool.query<{ id: number; oldestAt: number }>(
      `select subject_id as id, oldest_at as "oldestAt" from gauge where tenant_id = $1 and oldest_at is not null`,
      [scope.tenantId],
    ),
  ]);
  const oldest = new Map(rows.map(({ id, oldestAt }) => [id, oldestAt]));
  const flowsOf = (queues: Definition<"queue">[], label: string): Flow[] =>
    queues.map(({ id, name, manager }) => {
      const state = states.get(id) as QueueState;
      const oldestAt = (state.depth > 0 && oldest.get(id)) || null;
      return { labels: { [label]: name, manager }, depth: state.depth, oldestAt, counters: state };
    });
  // Topics have metrics of their own, since their arrivals count messages and their other counters count copies.
  const { queue: queues = [], topic: topics = [] } = Object.groupBy(
    catalog.all("queue").filter(({ id, settings }) => states.has(id) && holdsMessages(settings)),
    shownKindOf,
  );
  const ofTopics = (name: string, help: string, value: (key: string) => number): string =>
    metric(
      `signalbox_topic_${name}`,
      help,
      topics.map((it) => [{ topic: it.name, manager: it.manager }, value(keyOf("queue", it.name, it.manager))]),
    );
  const { byTopic } = await failingSubscriptions(services, catalog);
  return [
    ...flowMetrics("signalbox_queue", flowsOf(queues, "queue"), clock.now()),
    ...flowMetrics("signalbox_topic", flowsOf(topics, "topic"), clock.now()),
    ofTopics("subscriptions", "Subscriptions to a topic.", (key) => catalog.count(subscriptionsByTopic, key)),
    ofTopics("failing_subscriptions", "Those whose webhook is failing.", (key) => byTopic.get(key) ?? 0),
  ];
}

async function otherMetrics(caller: Caller<Engine & RefusalHost>): Promise<string[]> {
  const { services, catalog } = caller;
  const all = catalog.all("endpoint");
  const [healthOf, channels, firing] = await Promise.all([
    readHealth(caller, all),
    channelStatuses(services, catalog),
    firingAlerts(services, catalog),
  ]);
  const endpoints = all.map((it) => ({ endpoint: it.name, ...healthOf(it) }));
  return [
    metric(
      "signalbox_endpoint_calls_total",
      "Calls to an endpoint.",
      endpoints.flatMap((it) =>
        (["delivered", "failed"] as const).map((outcome) => [{ endpoint: it.endpoint, outcome }, it[outcome]]),
      ),
    ),
    metric(
      "signalbox_endpoint_status",
      "1 for the status that an endpoint has.",
      endpoints.map(({ endpoint, status }) => [{ endpoint, status }, 1]),
    ),
    metric(
      "signalbox_channel_state",
      "1 for the state that a channel is in.",
      channels.map(({ channel: { name, manager }, status: { state } }) => [{ channel: name, manager, state }, 1]),
    ),
    metric(
      "signalbox_alert_firing",
      "How many objects an alert fires for.",
      catalog.all("alert").map(({ name }) => [{ alert: name }, firing.find((it) => it.name === name)?.count ?? 0]),
    ),
  ];
}

/** A token for some queues gets those, and nothing of endpoints, channels or alerts. */
export async function tenantMetrics(caller: Caller<Engine & RefusalHost>): Promise<string> {
  if (!caller.scope.allowsSomewhere("peek")) throw caller.scope.refusal("peek");
  const parts = await Promise.all([queueMetrics(caller), caller.scope.allows("peek") ? otherMetrics(caller) : []]);
  return parts.flat().join("");
}

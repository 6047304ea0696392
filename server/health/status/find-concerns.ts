import { allowedQueueIds } from "../../catalog/allowed-queues.ts";
import type { Catalog } from "../../catalog/catalog.ts";
import { channelStatuses } from "../../delivery/channels/channel-status.ts";
import { readHealth } from "../../delivery/endpoints/endpoint-health.ts";
import { openBreakers } from "../../delivery/endpoints/open-breakers.ts";
import { initiationQueueIds, unmonitoredQueues } from "../../delivery/programs/unmonitored-queues.ts";
import { readStates } from "../../engine/messages/read-states.ts";
import type { Scope } from "../../identity/tenants/scope.ts";
import { isoTime } from "../../platform/clock.ts";
import type { Platform } from "../../platform/platform.ts";
import { type Finding, finding } from "./concern.ts";
import { deadLetterQueueIds } from "./queue-roles.ts";

/** A message that has waited this long is worth a look, whatever the alerts say. */
const LONG_WAIT_SECONDS = 300;

function counted(count: number, noun: string): string {
  return `${count.toLocaleString("en-GB")} ${noun}${count === 1 ? "" : "s"}`;
}

function inWords(milliseconds: number): string {
  const units = [
    ["day", 86_400],
    ["hour", 3600],
    ["minute", 60],
  ] as const;
  const [unit, seconds] = units.find(([, length]) => milliseconds >= 2000 * length) ?? ["second", 1];
  return counted(Math.floor(milliseconds / 1000 / seconds), unit);
}

/** The working queues whose oldest message, when last sampled, is at least this old. Oldest first. */
export async function oldMessages(
  { pool, clock }: Platform,
  catalog: Catalog,
  { ageSeconds, among = null, limit = null }: { ageSeconds: number; among?: number[] | null; limit?: number | null },
): Promise<Finding[]> {
  const now = clock.now();
  const { rows } = await pool.query<{ id: number; oldestAt: number; depth: number }>({
    name: "old-messages",
    text: `
      select subject_id as id, oldest_at as "oldestAt", depth from gauge
      where tenant_id = $1 and working and oldest_at <= $2 and ($3::int[] is null or subject_id = any($3))
      order by oldest_at, subject_id limit $4`,
    values: [catalog.tenantId, now - ageSeconds * 1000, among, limit],
  });
  return rows.flatMap(({ id, oldestAt, depth }) => {
    const queue = catalog.byId("queue", id);
    if (!queue || queue.deleted) return [];
    const summary = `The oldest message on "${queue.name}" has waited ${inWords(now - oldestAt)}.`;
    return finding(queue, {
      type: "oldestAge",
      severity: "warning",
      summary,
      since: isoTime(oldestAt),
      messages: depth,
    });
  });
}

export async function deadLetters({ pool }: Platform, catalog: Catalog): Promise<Finding[]> {
  const { rows } = await pool.query<{ id: number; depth: number }>({
    name: "dead-letter-depths",
    text: "select id, depth from queue_state where tenant_id = $1 and id = any($2) and depth > 0 order by depth desc",
    values: [catalog.tenantId, catalog.derived(deadLetterQueueIds)],
  });
  return rows.flatMap(({ id, depth }) => {
    const queue = catalog.byId("queue", id);
    if (!queue) return [];
    const summary = `"${queue.name}" on "${queue.manager}" holds ${counted(depth, "dead letter")}.`;
    return finding(queue, { type: "deadLetters", severity: "danger", summary, since: null, messages: depth });
  });
}

export async function downEndpoints(platform: Platform, catalog: Catalog): Promise<Finding[]> {
  return (await openBreakers(platform, catalog)).map(({ endpoint, cause, openedAt }) =>
    finding(endpoint, {
      type: "breakerOpen",
      severity: "danger",
      summary: `The breaker of "${endpoint.name}" is open (${cause}). Its messages wait.`,
      since: isoTime(openedAt),
      messages: null,
    }),
  );
}

function pausedEndpoints(catalog: Catalog): Finding[] {
  return catalog
    .all("endpoint")
    .filter(({ settings }) => settings.paused)
    .map((endpoint) =>
      finding(endpoint, {
        type: "endpointPaused",
        severity: "warning",
        summary: `"${endpoint.name}" is paused. Its messages wait.`,
        since: isoTime(endpoint.updatedAt),
        messages: null,
      }),
    );
}

async function failingEndpoints(platform: Platform, catalog: Catalog, limit: number): Promise<Finding[]> {
  const { rows } = await platform.pool.query<{ id: number }>({
    name: "failing-endpoints",
    text: `
      select s.endpoint_id as id from endpoint_state s
      where s.tenant_id = $1 and s.failed > 0 and s.breaker_key is null and s.attempts->0->'delivered' = 'false'
        and exists (select from definition d where d.id = s.endpoint_id and not d.deleted)
      limit $2`,
    values: [catalog.tenantId, limit],
  });
  const endpoints = rows.flatMap(({ id }) => catalog.byId("endpoint", id) ?? []);
  if (endpoints.length === 0) return [];
  const healthOf = await readHealth(platform, catalog, endpoints);
  return endpoints.flatMap((endpoint) => {
    const { status, lastFailure } = healthOf(endpoint);
    if (status !== "failing" || !lastFailure) return [];
    const summary = `The last call to "${endpoint.name}" failed (${lastFailure.cause ?? `HTTP ${lastFailure.status}`}).`;
    const facts = { summary, since: lastFailure.at, messages: null };
    return finding(endpoint, { type: "endpointFailing", severity: "warning", ...facts });
  });
}

const CHANNEL_TROUBLES = {
  stopped: "channelStopped",
  retrying: "channelRetrying",
  unpaired: "channelUnpaired",
} as const;

export async function troubledChannels(platform: Platform, catalog: Catalog): Promise<Finding[]> {
  return (await channelStatuses(platform, catalog)).flatMap(({ channel, status: { state, summary, since, depth } }) => {
    if (state !== "stopped" && state !== "retrying" && state !== "unpaired") return [];
    return finding(channel, {
      type: CHANNEL_TROUBLES[state],
      severity: state === "stopped" ? "danger" : "warning",
      summary: summary.replace(/^It/, `The channel "${channel.name}" on "${channel.manager}"`),
      since,
      messages: depth,
    });
  });
}

export async function absentMonitors({ pool, clock }: Platform, catalog: Catalog): Promise<Finding[]> {
  const ids = initiationQueueIds(catalog);
  if (ids.length === 0) return [];
  const states = await readStates(pool, catalog.tenantId, ids);
  return unmonitoredQueues(catalog, states, clock.now()).map(({ name, manager, queues, triggers }) => {
    const queue = catalog.get("queue", { name, manager });
    const users = Object.entries({ queue: queues.length, trigger: triggers.length })
      .flatMap(([noun, count]) => (count > 0 ? counted(count, noun) : []))
      .join(" and ");
    const summary = `No monitor has "${name}" open, so no program can start for ${users}. Run signalbox monitor.`;
    return finding(queue, { type: "monitorAbsent", severity: "warning", summary, since: null, messages: null });
  });
}

/** All that the caller may see, the most severe first. Of the kinds that grow with the tenant, at most `limit` each. */
export async function findConcerns(
  platform: Platform,
  catalog: Catalog,
  scope: Scope,
  limit: number,
): Promise<Finding[]> {
  const among = allowedQueueIds(catalog, scope, "peek");
  const ofQueues = [
    deadLetters(platform, catalog),
    absentMonitors(platform, catalog),
    oldMessages(platform, catalog, { ageSeconds: LONG_WAIT_SECONDS, among, limit }),
  ];
  const ofTenant = among
    ? []
    : [
        downEndpoints(platform, catalog),
        troubledChannels(platform, catalog),
        failingEndpoints(platform, catalog, limit),
        catalog.derived(pausedEndpoints),
      ];
  return (await Promise.all([...ofTenant, ...ofQueues]))
    .flatMap((found) => found.filter((it) => !among || scope.allows("peek", it)).slice(0, limit))
    .sort((a, b) => a.severity.localeCompare(b.severity));
}

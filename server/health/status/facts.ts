import type { Catalog } from "../../catalog/catalog.ts";
import type { Definition, Kind } from "../../catalog/kinds.ts";
import { isTopic } from "../../catalog/shown-kind.ts";
import { watchedQueue } from "../../catalog/watched-queue.ts";
import { transmissionQueueOf } from "../../delivery/channels/find-channels.ts";
import { type CallRecord, readCallRecords } from "../../delivery/endpoints/call-records.ts";
import { isInitiationQueue, type Unmonitored, unmonitoredQueues } from "../../delivery/programs/unmonitored-queues.ts";
import { type HealthOf, readSavedHealth } from "../../delivery/topics/subscription-health.ts";
import { type QueueState, stateFrom } from "../../engine/messages/queue-state.ts";
import { readStates } from "../../engine/messages/read-states.ts";
import { readScheduleStates, type ScheduleState } from "../../engine/schedules/schedule-state.ts";
import { type RefusalTally, readRefusalTallies } from "../../history/refusals/read-tallies.ts";
import type { RefusalHost } from "../../history/refusals/recorder.ts";
import { deadLetterHolders } from "../../history/search/group-dead-letters.ts";
import type { Platform } from "../../platform/platform.ts";
import { lastMinute } from "../metrics/rates.ts";
import { type Counters, countersFrom } from "../metrics/steps.ts";
import { type FailingSubscriptions, failingSubscriptions, NONE_FAILING } from "./failing-subscriptions.ts";
import { type FiringAlert, firingAlerts } from "./firing-alerts.ts";
import type { Trouble } from "./states.ts";

/** A queue as it was last sampled. */
interface Gauge {
  id: number;
  counters: Counters;
  oldestAt: number | null;
  trouble: Trouble | null;
  troubleSince: number | null;
}

interface Parked {
  id: number;
  messages: number;
  since: number | null;
}

interface LatestDelivery {
  id: number;
  at: number;
  delivered: boolean;
}

/** All that is stored about some objects, from which their conditions follow without another read. */
export interface Facts {
  catalog: Catalog;
  now: number;
  /** Of queues and channels. */
  states: ReadonlyMap<number, QueueState>;
  stateOf(queue: Definition): QueueState;
  gauges: ReadonlyMap<number, Gauge>;
  /** What happened on a queue in about the last minute, up to now. */
  lately(queue: Definition): Counters;
  unmonitored: Unmonitored[];
  deadLetterHolders: number[];
  callsOf(endpoint: Definition): CallRecord;
  /** By endpoint. */
  parked: ReadonlyMap<number, Parked>;
  healthOf: HealthOf;
  /** By subscription: how its latest message last fared. */
  latestDeliveries: ReadonlyMap<number, LatestDelivery>;
  /** Read only where a topic or a customer is asked about. */
  failing: FailingSubscriptions;
  /** By source or queue. */
  refused: ReadonlyMap<number, RefusalTally>;
  /** By source: when it last accepted a request. */
  acceptedAt: ReadonlyMap<number, number>;
  schedules: ReadonlyMap<number, ScheduleState>;
  firing: FiringAlert[];
  /** By alert: why its newest notification has not gone. */
  unsent: ReadonlyMap<number, { error: string; at: number }>;
}

const GAUGES = `
  select subject_id as id, counters, case when working then oldest_at end as "oldestAt", trouble,
    trouble_since as "troubleSince"
  from gauge where tenant_id = $1 and subject_id = any($2)`;

const PARKED = `
  select p.key::int as id, sum(p.value::int)::int as messages, min(g.trouble_since) as since
  from queue_state s left join gauge g on g.tenant_id = s.tenant_id and g.subject_id = s.id and g.trouble = 'heldUp',
    json_each_text(s.data->'parked') p
  where s.tenant_id = $1 and s.parked and ($2::int[] is null or p.key::int = any($2)) group by 1`;

/** The index does not order one message's rows, so the last is picked from enough of them. */
const LATEST_DELIVERIES = `
  select s.id, e.at, e.data->-1->>'type' in ('consumed', 'sent')
    and coalesce(e.data->-1->>'by', e.data->-1->>'as') = 'subscription' as delivered
  from unnest($2::int[]) s(id), lateral (
    select * from (select * from event where recipient_id = s.id order by message_id desc limit 50) latest
    where tenant_id = $1 order by message_id desc, id desc limit 1) e`;

const UNSENT = `
  select a.id, n.error, n.at from unnest($2::int[]) a(id), lateral (
    select error, at, due_at from alert_notification where tenant_id = $1 and alert_id = a.id order by id desc limit 50) n
  where n.error is not null and n.due_at is not null`;

/** With `null`, for every object that the query finds. */
async function byId<Row extends { id: number }>(
  { pool }: Platform,
  text: string,
  tenantId: number,
  ids: number[] | null,
): Promise<Map<number, Row>> {
  const rows = ids?.length === 0 ? [] : (await pool.query<Row>(text, [tenantId, ids])).rows;
  return new Map(rows.map((row) => [row.id, row]));
}

/** The messages that wait for each of these endpoints, or with `null` for each endpoint that has any. */
export function readParked(platform: Platform, tenantId: number, ids: number[] | null): Promise<Map<number, Parked>> {
  return byId<Parked>(platform, PARKED, tenantId, ids);
}

/** A fixed number of reads, each by the objects' ids. */
export async function readFacts(platform: RefusalHost, catalog: Catalog, objects: Definition[]): Promise<Facts> {
  const { tenantId } = catalog;
  const ofKind = <K extends Kind>(kind: K): Definition<K>[] =>
    objects.filter((object): object is Definition<K> => object.kind === kind);
  const idsOf = (found: (Definition | undefined)[]): number[] => [...new Set(found.flatMap((it) => it?.id ?? []))];
  const watched = ofKind("trigger").map((trigger) => watchedQueue(catalog, trigger));
  const emptied = ofKind("channel").map((channel) => transmissionQueueOf(catalog, channel));
  const queueIds = idsOf([...ofKind("queue"), ...watched]);
  const stateIds = [...queueIds, ...idsOf([...emptied, ...ofKind("channel")])];
  const [endpointIds, alertIds] = [idsOf(ofKind("endpoint")), idsOf(ofKind("alert"))];

  const [states, gauges, sampled, calls, parked, firing, unsent, refusals, holders] = await Promise.all([
    stateIds.length > 0 ? readStates(platform.pool, tenantId, stateIds) : new Map<number, QueueState>(),
    byId<Gauge>(platform, GAUGES, tenantId, queueIds),
    queueIds.length > 0 ? lastMinute(platform, tenantId, queueIds) : undefined,
    endpointIds.length > 0 ? readCallRecords(platform, catalog, endpointIds) : undefined,
    readParked(platform, tenantId, endpointIds),
    alertIds.length > 0 ? firingAlerts(platform, catalog) : [],
    byId<{ id: number; error: string; at: number }>(platform, UNSENT, tenantId, alertIds),
    readRefusalTallies(platform, tenantId, [...queueIds, ...idsOf(ofKind("source"))]),
    queueIds.length > 0 ? deadLetterHolders(platform, catalog) : [],
  ]);
  const [healthOf, latestDeliveries, failing, schedules] = await Promise.all([
    readSavedHealth(platform, ofKind("subscription")),
    byId<LatestDelivery>(platform, LATEST_DELIVERIES, tenantId, idsOf(ofKind("subscription"))),
    objects.some((it) => it.kind === "customer" || isTopic(it))
      ? failingSubscriptions(platform, catalog)
      : NONE_FAILING,
    readScheduleStates(platform.pool, tenantId, idsOf(ofKind("schedule"))),
  ]);
  const now = platform.clock.now();
  const stateOf = ({ id }: Definition): QueueState => states.get(id) ?? stateFrom(tenantId, id, 0, {});
  return {
    ...{ catalog, now, states, stateOf, gauges, parked, firing, unsent, healthOf, latestDeliveries, failing },
    deadLetterHolders: holders,
    schedules,
    refused: refusals.byObject,
    acceptedAt: refusals.acceptedAt,
    lately(queue) {
      const [state, atSample, before] = [stateOf(queue), gauges.get(queue.id)?.counters, sampled?.get(queue.id)];
      return countersFrom((name) => (before?.[name] ?? 0) + Math.max(0, state[name] - (atSample?.[name] ?? 0)));
    },
    unmonitored: queueIds.some((id) => isInitiationQueue(catalog, id)) ? unmonitoredQueues(catalog, states, now) : [],
    callsOf: ({ id }) => calls?.(id) ?? {},
  };
}

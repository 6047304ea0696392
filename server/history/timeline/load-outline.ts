import type { Catalog } from "../../catalog/catalog.ts";
import type { Caller } from "../../engine/caller.ts";
import { DELIVERY_COLUMNS, type Delivery } from "../../engine/messages/delivery.ts";
import type { Step } from "../../engine/messages/steps.ts";
import { type Queryable, rowsOf, type Statement } from "../../platform/database.ts";
import { readByIndex } from "../search/read-by-index.ts";
import { MOST_PLACES, SUBSCRIPTION_OF_DELIVERY } from "../search/sighting.ts";
import { QUEUES_OF_OTHERS } from "./copies.sql.ts";
import { countsOf, type Tally, tallyCopies } from "./count-copies.ts";

/**
 * A message can have 100,000 copies. A timeline counts them all, names up to `NAMED_COPIES`, and shows the events of
 * `TOLD_COPIES`.
 */
const NAMED_COPIES = 50;
export const TOLD_COPIES = 5;
/**
 * Rows of history for each copy, where several are shown: enough for the default retries, its waits and its dead
 * letter.
 */
const ROWS_OF_EACH_COPY = 20;
/**
 * Rows of history for the message itself, where only some copies are shown. It has rows for each subscription that puts
 * it on a queue.
 */
const ROWS_BESIDE_COPIES = 50;

export interface StoredStep {
  queueId: number;
  at: number;
  step: Step;
  /** The id of the subscription whose copy, or whose copy's dead letter, it is about. */
  subscription?: number;
}

/** Where a message waits and what has happened to it, with only the copies in `told`. */
export interface Outline {
  steps: StoredStep[];
  deliveries: Delivery[];
  /** The ids of the topics that it has come to. */
  topics: number[];
  tallies: Tally[];
  told: number[];
  rows: number;
  /** Older rows were left out. */
  cut: boolean;
}

interface Row {
  id: number;
  queueId: number;
  at: number;
  data: Step[];
  subscription?: number;
}

const COLUMNS = `id, queue_id as "queueId", at, data`;

/** Publications come first, so that no number of later rows pushes them out. */
const ownRows: Statement = {
  name: "timeline-events",
  text: `select ${COLUMNS} from event, lateral (select ended and data::text like '%"type":"published"%' as publishes) p
    where tenant_id = $1 and message_id = $2 and (recipient_id + 0 is null or publishes) order by publishes desc, id desc limit $3`,
};

const rowsOfCopies: Statement = {
  name: "timeline-copies",
  text: `select k.subscription, e.* from unnest($2::int[]) k(subscription), lateral (
    select ${COLUMNS} from event where recipient_id = k.subscription and message_id = $1 order by id + 0 desc limit $3) e`,
};

const ownDeliveries: Statement = {
  name: "timeline-deliveries",
  text: `select ${DELIVERY_COLUMNS} from delivery d
    where d.message_id = $2 and d.tenant_id + 0 = $1 and ${SUBSCRIPTION_OF_DELIVERY} is null limit $3`,
};

const copiesWaiting: Statement = {
  name: "timeline-copies-waiting",
  text: `select ${DELIVERY_COLUMNS} from delivery d
    where d.message_id = $2 and d.tenant_id + 0 = $1 and ${SUBSCRIPTION_OF_DELIVERY} = any($3::int[])`,
};

function stepsOf(rows: Row[]): StoredStep[] {
  return rows
    .sort((a, b) => a.id - b.id)
    .flatMap(({ queueId, at, data, subscription }) => data.map((step) => ({ queueId, at, step, subscription })));
}

/** The newest `limit` rows of the message itself, or of one subscription's copy of it. */
export async function loadBriefly(
  database: Queryable,
  tenantId: number,
  id: string,
  subscription: number | undefined,
  limit: number,
): Promise<Pick<Outline, "steps" | "deliveries">> {
  const itself = subscription === undefined;
  const rows = await (itself
    ? rowsOf<Row>(database, ownRows, [tenantId, id, limit])
    : rowsOf<Row>(database, rowsOfCopies, [id, [subscription], limit]));
  const deliveries = await (itself
    ? rowsOf<Delivery>(database, ownDeliveries, [tenantId, id, MOST_PLACES])
    : rowsOf<Delivery>(database, copiesWaiting, [tenantId, id, [subscription]]));
  return { steps: stepsOf(rows), deliveries };
}

function topicsAmong(catalog: Catalog, places: { queueId: number }[]): number[] {
  const ids = [...new Set(places.map(({ queueId }) => queueId))];
  return ids.filter((id) => catalog.byId("queue", id)?.settings.type === "topic");
}

/** The copies whose events are shown: one of each troubled outcome in turn, and then those that are well. */
function chooseCopies(tallies: Tally[], most: number): number[] {
  const turns = tallies.flatMap(({ outcome, subscriptions }) =>
    subscriptions.map((id, turn) => ({
      id,
      turn: ["sending", "delivered", "unwanted"].includes(outcome) ? NAMED_COPIES : turn,
    })),
  );
  return [...new Set(turns.sort((a, b) => a.turn - b.turn).map(({ id }) => id))].slice(0, most);
}

/** `only` are the subscriptions that were asked about, and `copies` is how many may be told. */
export async function loadOutline(
  { services: { enginePool, pool }, catalog }: Caller,
  id: string,
  room: { rows: number; copies: number },
  only: number[] | undefined,
): Promise<Outline> {
  const { tenantId } = catalog;
  const waiting = await rowsOf<Delivery>(enginePool, ownDeliveries, [tenantId, id, room.rows]);
  const own = await rowsOf<Row>(enginePool, ownRows, [tenantId, id, room.rows]);
  const topics = topicsAmong(catalog, [...own, ...waiting]);
  const publications = topics.map((topicId) => ({ messageId: id, topicId }));
  const tallies = await tallyCopies(pool, tenantId, publications, { named: NAMED_COPIES, only });
  const told = chooseCopies(tallies, room.copies);
  const cut = own.length === room.rows;
  if (topics.length === 0)
    return { steps: stepsOf(own), deliveries: waiting, topics, tallies, told, rows: own.length, cut };

  const each = told.length > 1 ? ROWS_OF_EACH_COPY : room.rows;
  const copies = await rowsOf<Row>(enginePool, rowsOfCopies, [id, told, each]);
  const partial = only !== undefined || countsOf(tallies).total > told.length;
  const elsewhere = partial && own.some(({ queueId }) => !topics.includes(queueId));
  const others = elsewhere ? await readByIndex<{ id: number }>(pool, QUEUES_OF_OTHERS, [tenantId, id, told]) : [];
  const leftOut = new Set(others.map(({ id }) => id)).difference(new Set(topics));
  const most = partial ? ROWS_BESIDE_COPIES : room.rows;
  const kept = own.filter(({ queueId }) => !leftOut.has(queueId));
  const rows = [...kept.slice(0, most), ...copies];
  const ofCopies = await rowsOf<Delivery>(enginePool, copiesWaiting, [tenantId, id, told]);
  return {
    ...{ topics, tallies, told, steps: stepsOf(rows), rows: rows.length },
    deliveries: [...waiting.filter(({ queueId }) => !leftOut.has(queueId)).slice(0, most), ...ofCopies],
    cut:
      cut || kept.length > most || told.some((it) => copies.filter((row) => row.subscription === it).length === each),
  };
}

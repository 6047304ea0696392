import type pg from "pg";
import { z } from "zod";
import { DELIVERY_COLUMNS, type Delivery, READERS } from "../../engine/messages/delivery.ts";
import { hexOf, type Message } from "../../engine/messages/message.ts";
import type { Stay } from "../../engine/messages/message-view.ts";
import { readByIndex } from "./read-by-index.ts";

export const WaitingState = z.enum([
  "ready",
  "unmatched",
  "delayed",
  "retrying",
  "leased",
  "parked",
  "blocked",
  "stuck",
]);
export const EndedState = z.enum(["consumed", "discarded", "deadLettered", "redriven", "purged", "erased"]);
export const MessageState = z.enum([...WaitingState.options, ...EndedState.options]);
export type MessageState = z.infer<typeof MessageState>;

/** A message in one queue: waiting there, or retained after it left. */
export interface Sighting {
  messageId: string;
  queueId: number;
  state: MessageState;
  /** When it arrived, or, if it has left, when it left. */
  at: number;
  delivery?: Delivery;
}

export interface Ending {
  messageId: string;
  queueId: number;
  at: number;
  id: number;
  /** The type of the step that ended its stay, or `erased` if the message has been erased since. */
  step: string;
}

/** The columns of the event table aliased `e`, as an Ending. */
export const ENDING_COLUMNS = `${hexOf("e.message_id")} as "messageId", e.queue_id as "queueId", e.at, e.id,
  coalesce((
    select 'erased' from message m where m.tenant_id = e.tenant_id and m.id = e.message_id
      and octet_length(m.body) = 0 and m.properties->'erasedAt' is not null limit 1
  ), e.data->-1->>'type') as step`;

/**
 * Holds unless the message came back to the queue after the event `e`, as a redriven one does.
 * The arithmetic keeps the planner from the indexes by queue, so that it goes by the message.
 */
export const IS_LAST_STAY = `
  (select true from event later where later.tenant_id = e.tenant_id and later.message_id = e.message_id
     and later.id > e.id and later.queue_id + 0 = e.queue_id and later.ended::int = 1 limit 1) is null
  and (select true from delivery d where d.message_id = e.message_id and d.queue_id + 0 = e.queue_id
     and d.data->'shadow' is null limit 1) is null`;

function stateOf({ state, side, data }: Delivery): MessageState {
  switch (state) {
    case "ready":
      return data.unmatched && side === READERS ? "unmatched" : "ready";
    case "scheduled":
      return data.retryAt !== undefined || data.lease ? "retrying" : "delayed";
    case "inTransit":
      return "leased";
    case "awaitingCommand":
      return "parked";
    case "deferred":
      return "blocked";
    default:
      return state;
  }
}

/** A shadow is no message, and so gives none. */
export function waitingSighting(delivery: Delivery): Sighting[] {
  const { messageId, queueId, arrivedAt, data } = delivery;
  return data.shadow ? [] : [{ messageId, queueId, state: stateOf(delivery), at: arrivedAt, delivery }];
}

export function endedSighting({ messageId, queueId, at, step }: Ending): Sighting {
  return { messageId, queueId, at, state: EndedState.safeParse(step).data ?? "consumed" };
}

export function stayOf({ queueId, delivery }: Sighting, message: Message): Stay {
  return delivery ?? { queueId, arrivedAt: message.properties.sentAt, data: {} };
}

/** Every delivery of these messages, shadows too. */
export async function deliveriesOf(pool: pg.Pool, tenantId: number, messageIds: string[]): Promise<Delivery[]> {
  const deliveries = await readByIndex<Delivery>(
    pool,
    `select ${DELIVERY_COLUMNS} from unnest($1::uuid[]) k(id),
       lateral (select * from delivery where message_id = k.id offset 0) d`,
    [messageIds],
  );
  return deliveries.filter((delivery) => delivery.tenantId === tenantId).sort((a, b) => a.seq - b.seq);
}

/** By message: where it waits, and then where it has been, the latest first. */
export async function sightingsOf(
  pool: pg.Pool,
  tenantId: number,
  messageIds: string[],
): Promise<Map<string, Sighting[]>> {
  const deliveries = await deliveriesOf(pool, tenantId, messageIds);
  const endings = await readByIndex<Ending>(
    pool,
    `select ${ENDING_COLUMNS} from unnest($2::uuid[]) k(id),
       lateral (select * from event where tenant_id = $1 and message_id = k.id offset 0) e
     where e.ended and ${IS_LAST_STAY}`,
    [tenantId, messageIds],
  );
  const all = [...deliveries.flatMap(waitingSighting), ...endings.sort((a, b) => b.id - a.id).map(endedSighting)];
  return Map.groupBy(all, ({ messageId }) => messageId);
}

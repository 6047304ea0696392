import { watchOf } from "../../catalog/watch.ts";
import type { Delivery } from "../../engine/messages/delivery.ts";
import { LANE, READERS } from "../../engine/messages/delivery.ts";
import { hexOf, publicId } from "../../engine/messages/message.ts";
import type { QueueState } from "../../engine/messages/queue-state.ts";
import { type Queryable, rowsOf, type Statement } from "../../platform/database.ts";
import { loadBriefly } from "../timeline/load-outline.ts";
import { tellBriefly } from "../timeline/tell-history.ts";
import type { Viewer } from "../timeline/viewer.ts";
import type { Story } from "./facts.ts";

/** Enough of another message's history to say why it waits. */
const MAX_ROWS = 50;

const headOfGroup: Statement = {
  name: "cause-group-head",
  text: `select ${hexOf("message_id")} as id from delivery
    where tenant_id = $1 and queue_id = $2 and side = $3 and group_key = $4 order by state, seq limit 1`,
};

const atSequenceNumber: Statement = {
  name: "cause-delivery",
  text: `select ${hexOf("message_id")} as id from delivery where tenant_id = $1 and queue_id = $2 and seq = $3 limit 1`,
};

/** The id of the message that is ahead of a delivery, or that is its command. */
export async function findAwaitedId(
  database: Queryable,
  { catalog }: Viewer,
  { tenantId, queueId, seq, side, state, group, data }: Delivery,
  queueState: QueueState | undefined,
): Promise<string | undefined> {
  const idOf = async (statement: Statement, ...values: unknown[]): Promise<string | undefined> =>
    (await rowsOf<{ id: string }>(database, statement, [tenantId, ...values]))[0]?.id;
  if (state === "blocked") return idOf(headOfGroup, queueId, side, group);
  if (state === "deferred") return idOf(headOfGroup, queueId, side === LANE ? READERS : LANE, group);
  const command = data.actions?.find((action) => action.command)?.command;
  if (command) return idOf(atSequenceNumber, command.queueId, command.seq);
  const queue = catalog.byId("queue", queueId);
  const head = queue && side === LANE && watchOf(catalog, queue).serialized ? queueState?.head : 0;
  return head && head !== seq ? idOf(atSequenceNumber, queueId, head) : undefined;
}

/** Another message's story, or that of one subscription's copy of it, without its body and so without its verdicts. */
export async function loadStory(
  database: Queryable,
  viewer: Viewer,
  id: string,
  subscription: number | undefined,
): Promise<Story> {
  const { steps, deliveries } = await loadBriefly(database, viewer.catalog.tenantId, id, subscription, MAX_ROWS);
  return {
    id: publicId(id),
    events: tellBriefly(viewer, id, steps),
    deliveries: visibleDeliveries(viewer, deliveries),
  };
}

/**
 * The deliveries on queues that the viewer may peek. A peek trigger's shadow comes before the message itself, since it
 * is the one that can fail.
 */
export function visibleDeliveries(viewer: Viewer, deliveries: Delivery[]): Delivery[] {
  return deliveries
    .filter(({ queueId }) => viewer.queue(queueId))
    .map((it) => viewer.delivery(it))
    .sort((a, b) => a.side - b.side);
}

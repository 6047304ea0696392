import type { Definition } from "../../catalog/kinds.ts";
import type { Endpoint } from "../../catalog/webhook-of.ts";
import type { Ledger } from "../commit/ledger.ts";
import type { QueueKey } from "../commit/query.ts";
import { deliveryQuery, query } from "../commit/query.ts";
import type { Engine } from "../engine.ts";
import type { Delivery } from "../messages/delivery.ts";
import { DELIVERY_COLUMNS, dueAtOf, LANE } from "../messages/delivery.ts";
import type { ActionProgress } from "../messages/delivery-data.ts";
import { wakeForLane } from "../messages/make-ready.ts";

const BATCH = 500;

/** Pages by due time and sequence number, since due times are not unique. */
const dueAfter = deliveryQuery<QueueKey & { at: number; seq: number }>(
  "lane-due-after",
  { at: "int8", seq: "int8" },
  `d.due_at >= k.at and (d.due_at > k.at or d.seq > k.seq) and d.side + 0 = ${LANE} order by d.due_at, d.seq limit ${BATCH}`,
);

function waitsToRetry({ endpoint, retryAt }: ActionProgress, endpointId: number): boolean {
  return endpoint === endpointId && retryAt !== undefined;
}

/** `+ 0` keeps the planner from choosing an index by queue, so that it uses the one by subscription. */
const copiesAfter = query<QueueKey & { subscription: number; after: string }, Delivery>(
  "copies-after",
  { subscription: "int4", after: "text" },
  `select ${DELIVERY_COLUMNS} from delivery d where d.tenant_id = k.tenant_id and d.queue_id + 0 = k.queue_id
     and d.subscription_id = k.subscription and d.message_id > k.after::uuid order by d.message_id limit ${BATCH}`,
);

async function hasten({ committer }: Engine, queue: QueueKey, endpointId: number, rows: Delivery[]): Promise<void> {
  const wanted = rows.filter(({ data }) => data.actions?.some((it) => waitsToRetry(it, endpointId)));
  const apply = (ledger: Ledger): void => {
    for (const delivery of wanted.map((row) => ledger.find(row))) {
      if (delivery?.data.retryAt === undefined) continue;
      // A transaction is tried again as a whole.
      const isDue = (action: ActionProgress): boolean =>
        waitsToRetry(action, endpointId) || action.status === "rolledBack";
      const actions = delivery.data.actions?.map((action) =>
        isDue(action) ? { ...action, retryAt: ledger.now } : action,
      );
      wakeForLane(ledger, delivery, { actions });
    }
  };
  if (wanted.length > 0) await committer.commit({ ...queue, weight: wanted.length, apply });
}

async function hastenInQueue(engine: Engine, queue: QueueKey, endpointId: number): Promise<void> {
  // A delivery that fails again meanwhile gets a later due time, where this loop must not hasten it a second time.
  const met = new Set<number>();
  for (let position: { at: number; seq: number } | undefined = { at: engine.clock.now(), seq: 0 }; position; ) {
    const [rows = []]: Delivery[][] = await dueAfter.fetch(engine.enginePool, [{ ...queue, ...position }]);
    await hasten(
      engine,
      queue,
      endpointId,
      rows.filter(({ seq }) => !met.has(seq) && met.add(seq)),
    );
    const last = rows[BATCH - 1];
    position = last && { at: dueAtOf(last) as number, seq: last.seq };
  }
}

/** A topic's other subscriptions can have far more retries waiting, so this reads the index by subscription. */
async function hastenCopies(
  engine: Engine,
  { tenantId, id, manager, settings }: Definition<"subscription">,
): Promise<void> {
  const topic = engine.catalogs.cached(tenantId).find("queue", settings.topic, manager);
  if (!topic) return;
  const queue = { tenantId, queueId: topic.id };
  for (let after: string | undefined = "0".repeat(32); after && !engine.stopping.aborted; ) {
    const [rows = []]: Delivery[][] = await copiesAfter.fetch(engine.enginePool, [
      { ...queue, subscription: id, after },
    ]);
    await hasten(engine, queue, id, rows);
    after = rows[BATCH - 1]?.messageId;
  }
}

/**
 * Makes every retry that follows a failure at this endpoint due now. If this is cut short, the rest keep their times.
 */
export async function hastenRetries(engine: Engine, { tenantId, id, subscription }: Endpoint): Promise<void> {
  if (subscription) return hastenCopies(engine, subscription);
  const { rows } = await engine.pool.query<{ queueId: number }>(
    `select id as "queueId" from queue_state where tenant_id = $1 and due_at is not null`,
    [tenantId],
  );
  const catalog = engine.catalogs.cached(tenantId);
  for (const { queueId } of rows) {
    if (engine.stopping.aborted || catalog.byId("queue", queueId)?.settings.type === "topic") continue;
    await hastenInQueue(engine, { tenantId, queueId }, id);
  }
}

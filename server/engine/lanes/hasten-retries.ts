import type { Definition } from "../../catalog/kinds.ts";
import type { Ledger } from "../commit/ledger.ts";
import type { QueueKey } from "../commit/query.ts";
import { deliveryQuery } from "../commit/query.ts";
import type { Engine } from "../engine.ts";
import type { Delivery } from "../messages/delivery.ts";
import { dueAtOf, LANE } from "../messages/delivery.ts";
import type { ActionProgress } from "../messages/delivery-data.ts";
import { wakeForLane } from "../messages/make-ready.ts";

const BATCH = 500;

/** Times are not unique, so the position also has the sequence number. */
const dueAfter = deliveryQuery<QueueKey & { at: number; seq: number }>(
  "lane-due-after",
  { at: "int8", seq: "int8" },
  `d.due_at >= k.at and (d.due_at > k.at or d.seq > k.seq) and d.side + 0 = ${LANE} order by d.due_at, d.seq limit ${BATCH}`,
);

function waitsToRetry({ endpoint, retryAt }: ActionProgress, endpointId: number): boolean {
  return endpoint === endpointId && retryAt !== undefined;
}

async function hastenInQueue(
  { enginePool, committer }: Engine,
  queue: QueueKey,
  endpointId: number,
  before: number,
): Promise<void> {
  const concerns = ({ data }: Delivery): boolean => data.actions?.some((it) => waitsToRetry(it, endpointId)) === true;
  // What fails again meanwhile gets a later time, and must not be met a second time.
  const met = new Set<number>();
  for (let position: { at: number; seq: number } | undefined = { at: before, seq: 0 }; position; ) {
    const [rows = []]: Delivery[][] = await dueAfter.fetch(enginePool, [{ ...queue, ...position }]);
    const wanted = rows.filter((row) => concerns(row) && !met.has(row.seq) && met.add(row.seq));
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
    const last = rows[BATCH - 1];
    position = last && { at: dueAtOf(last) as number, seq: last.seq };
  }
}

/** Makes the retries that wait after a failure at this endpoint due now. If it is cut short, they come at their time. */
export async function hastenRetries(engine: Engine, { tenantId, id }: Definition<"endpoint">): Promise<void> {
  const { rows } = await engine.pool.query<{ queueId: number }>(
    `select id as "queueId" from queue_state where tenant_id = $1 and due_at is not null`,
    [tenantId],
  );
  for (const { queueId } of rows) {
    if (!engine.stopping.aborted) await hastenInQueue(engine, { tenantId, queueId }, id, engine.clock.now());
  }
}

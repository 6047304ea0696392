import { withSecretsBlanked } from "../../delivery/webhooks/blank-secrets.ts";
import type { Caller } from "../../engine/caller.ts";
import { awaitArrivals } from "../../engine/messages/await-arrivals.ts";
import { DELIVERY_COLUMNS, type Delivery } from "../../engine/messages/delivery.ts";
import { loadMessages, type MessageKey } from "../../engine/messages/load-messages.ts";
import type { Message } from "../../engine/messages/message.ts";
import type { Step } from "../../engine/messages/steps.ts";
import { type Queryable, rowsOf, type Statement } from "../../platform/database.ts";

/** Together they bound one timeline: a put can lead to 1,000 copies, and a retry policy to thousands of attempts. */
const MAX_MESSAGES = 100;
const MAX_BODY_BYTES = 32 * 1024 * 1024;
const MAX_ROWS = 2000;

export interface StoredStep {
  queueId: number;
  at: number;
  step: Step;
}

/** All that is stored about one message. */
export interface History {
  message: Message;
  steps: StoredStep[];
  deliveries: Delivery[];
}

/** A history whose message has not been loaded. */
interface Outline extends Omit<History, "message">, MessageKey {
  size: number;
}

const headOf: Statement = {
  name: "timeline-head",
  text: `select octet_length(body) as size, properties->'parent'->>'id' as "parentId"
    from message where tenant_id = $1 and id = $2`,
};

const newestEvents: Statement = {
  name: "timeline-events",
  text: `select queue_id as "queueId", at, data from event where tenant_id = $1 and message_id = $2 order by id desc limit $3`,
};

const deliveriesOf: Statement = {
  name: "timeline-deliveries",
  text: `select ${DELIVERY_COLUMNS} from delivery d where d.message_id = $2 and d.tenant_id + 0 = $1 limit ${MAX_ROWS}`,
};

/** Where a message waits, and the steps of its newest `limit` rows of history. */
export async function loadOutline(
  database: Queryable,
  tenantId: number,
  messageId: string,
  limit: number,
): Promise<Omit<History, "message"> & { rows: number }> {
  const deliveries = await rowsOf<Delivery>(database, deliveriesOf, [tenantId, messageId]);
  const rows = await rowsOf<Omit<StoredStep, "step"> & { data: Step[] }>(database, newestEvents, [
    tenantId,
    messageId,
    limit,
  ]);
  const steps = rows.reverse().flatMap(({ queueId, at, data }) => data.map((step) => ({ queueId, at, step })));
  return { steps, deliveries, rows: rows.length };
}

async function outlineKin(
  enginePool: Queryable,
  tenantId: number,
  id: string,
): Promise<{ outlines: Outline[]; truncated: boolean }> {
  const outlines: Outline[] = [];
  const wanted = new Map<string, "itself" | "ancestor" | "descendant">([[id, "itself"]]);
  let [rowsLeft, bytesLeft] = [MAX_ROWS, MAX_BODY_BYTES];
  for (const [messageId, kin] of wanted) {
    if (outlines.length === MAX_MESSAGES || rowsLeft <= 0 || bytesLeft <= 0) return { outlines, truncated: true };
    const [head] = await rowsOf<{ size: number; parentId: string | null }>(enginePool, headOf, [tenantId, messageId]);
    if (!head) continue;
    const { steps, deliveries, rows } = await loadOutline(enginePool, tenantId, messageId, rowsLeft);
    rowsLeft -= rows;
    bytesLeft -= head.size;
    outlines.push({ tenantId, messageId, size: head.size, steps, deliveries });

    const parent = kin === "descendant" ? undefined : head.parentId;
    if (parent && !wanted.has(parent)) wanted.set(parent, "ancestor");
    for (const { step } of kin === "ancestor" ? [] : steps) {
      // A report's own journey would only repeat the route backwards.
      if (step.type === "reported" || step.type === "reportReceived") continue;
      if ("child" in step && step.child && !wanted.has(step.child)) wanted.set(step.child, "descendant");
    }
  }
  return { outlines, truncated: rowsLeft <= 0 };
}

/** The message, those that it was made from, and those that were made from it. Empty if it does not exist. */
export async function loadHistories(
  { services, scope, catalog, roomForAnswer }: Caller,
  id: string,
): Promise<{ histories: History[]; truncated: boolean }> {
  const { enginePool } = services;
  await awaitArrivals(services, scope.tenantId);
  const { outlines, truncated } = await outlineKin(enginePool, scope.tenantId, id);
  // All at once: timelines that each held some room and waited for more would wait for one another.
  await roomForAnswer?.(outlines.reduce((sum, { size }) => sum + size, 0));
  const messages = await loadMessages(enginePool, outlines);
  const shown = ({ step, ...stored }: StoredStep): StoredStep => ({
    ...stored,
    step:
      step.type === "attempt"
        ? withSecretsBlanked(services.vault, catalog.byId("endpoint", step.endpoint), step)
        : step,
  });
  const histories = outlines.flatMap(({ steps, deliveries }, index) => {
    const message = messages[index];
    return message ? { message, steps: steps.map(shown), deliveries } : [];
  });
  return { histories, truncated };
}

import { isDeepStrictEqual } from "node:util";
import type pg from "pg";
import { TOPIC_WATCH } from "../../catalog/watch.ts";
import { inTransaction } from "../../platform/in-transaction.ts";
import type { Backlog, Counts } from "./counts.ts";
import { emptyCounts, hasParked, tally, tallyBacklog } from "./counts.ts";
import { rankOf } from "./cursors.ts";
import { DELIVERY_COLUMNS, type Delivery, dueAtOf, LANE, mayBeClaimed, placeOf } from "./delivery.ts";
import { hasLaneWork, nextDueAt, type QueueData, type QueueState, stateFrom } from "./queue-state.ts";

const PAGE = 20_000;

interface StateRow {
  tenantId: number;
  id: number;
  name: string;
  depth: number;
  dueAt: number | null;
  laneWork: boolean;
  parked: boolean;
  data: Partial<QueueData>;
}

type Checked = Delivery & { stored: boolean; place: number | null; dueAt: number | null };

function faultOf(state: QueueState, delivery: Checked): string | undefined {
  const { place, side, seq, dueAt } = delivery;
  if (!delivery.stored) return "has no message";
  if (seq > state.lastSeq) return "is past the last sequence number";
  if (place !== (delivery.state === "ready" ? placeOf(delivery) : null))
    return "has a place that does not fit its state";
  if (delivery.data.follows && !(delivery.state === "leased" && delivery.group))
    return "follows in a run, but is no leased member of a group";
  if (dueAt !== dueAtOf(delivery)) return "has a due time that does not fit its state";
  // A claimed delivery is not covered by the cursors or the timer. The lane's next holder reads from the beginning.
  if (mayBeClaimed(delivery)) return undefined;
  if (dueAt !== null && dueAt < (state.deliveriesDueAt ?? Number.POSITIVE_INFINITY))
    return "is due before the queue's timer";
  const reachable = place === null || state.cursors[side].some((own) => rankOf(own) === rankOf(place) && own <= place);
  if (!reachable) return "is stranded behind the readers' cursors";
}

async function keptBacklogs(client: pg.ClientBase, { tenantId, id }: StateRow): Promise<Map<number, Backlog>> {
  const { rows } = await client.query<Backlog & { id: number }>(
    `select subscription_id as id, waiting, parked from backlog
     where tenant_id = $1 and queue_id = $2 and (waiting, parked) <> (0, 0)`,
    [tenantId, id],
  );
  return new Map(rows.map(({ id, ...backlog }) => [id, backlog]));
}

async function checkQueue(client: pg.ClientBase, row: StateRow): Promise<string[]> {
  const state = stateFrom(row.tenantId, row.id, 0, row.data);
  const faults: string[] = [];
  const counts = emptyCounts();
  const heads = new Map<string, number>();
  const backlogs = new Map<number, Backlog>();
  let headWaits = false;
  for (let after: Pick<Delivery, "seq" | "side"> | undefined = { seq: 0, side: LANE }; after; ) {
    const { rows }: pg.QueryResult<Checked> = await client.query(
      `select ${DELIVERY_COLUMNS}, d.place, d.due_at as "dueAt",
         exists(select from message m where m.tenant_id = d.tenant_id and m.id = d.message_id) as stored
       from delivery d where d.tenant_id = $1 and d.queue_id = $2 and (d.seq, d.side) > ($3, $4) order by d.seq, d.side limit ${PAGE}`,
      [row.tenantId, row.id, after.seq, after.side],
    );
    for (const delivery of rows) {
      tally(counts, delivery, 1);
      tallyBacklog(backlogs, delivery, 1);
      const fault = faultOf(state, delivery);
      if (fault && faults.length < 20) faults.push(`delivery ${delivery.seq} ${fault}`);
      const group = `${delivery.side} ${delivery.group}`;
      // Rows come in order, so a follower that is met first is the earliest of its group, and stands for the head.
      const leads = delivery.data.follows ? !heads.has(group) : delivery.state !== "blocked";
      if (delivery.group) heads.set(group, (heads.get(group) ?? 0) + Number(leads));
      headWaits ||= delivery.side === LANE && delivery.seq === state.head && delivery.state !== "ready";
    }
    after = rows.length === PAGE ? rows.at(-1) : undefined;
  }
  for (const [name, counted] of Object.entries(counts)) {
    const kept = state[name as keyof Counts];
    if (!isDeepStrictEqual(kept, counted))
      faults.push(`${name} is kept as ${JSON.stringify(kept)} but counts to ${JSON.stringify(counted)}`);
  }
  if (state.fingerprint === TOPIC_WATCH.fingerprint && !isDeepStrictEqual(await keptBacklogs(client, row), backlogs))
    faults.push("the subscriptions' backlogs differ from their copies");
  for (const [group, count] of heads) if (count !== 1) faults.push(`the group "${group.slice(2)}" has ${count} heads`);
  if (headWaits !== state.headWaits) faults.push("the serialized head is wrongly marked");
  const timerSet = (row.dueAt ?? Number.POSITIVE_INFINITY) <= (nextDueAt(state) ?? Number.POSITIVE_INFINITY);
  if (
    !timerSet ||
    row.depth !== state.depth ||
    row.laneWork !== hasLaneWork(state) ||
    row.parked !== hasParked(state)
  ) {
    faults.push("what the sweep sees differs from the state");
  }
  return faults.map((fault) => `${row.name}: ${fault}`);
}

/** Recounts every queue from its deliveries, in one snapshot, and says what does not hold. Safe while servers run. */
export function checkInvariants(pool: pg.Pool, tenantId?: number): Promise<{ queues: number; faults: string[] }> {
  return inTransaction(pool, "begin isolation level repeatable read read only", async (client) => {
    const { rows } = await client.query<StateRow>(
      `
      select s.tenant_id as "tenantId", s.id, t.name || ' ' || d.name || '@' || d.manager as name, s.depth, s.due_at as "dueAt",
        s.lane_work as "laneWork", s.parked, s.data
      from queue_state s join definition d on d.id = s.id join tenant t on t.id = s.tenant_id
      where $1::int is null or s.tenant_id = $1 order by s.id`,
      [tenantId],
    );
    const faults: string[] = [];
    for (const row of rows) faults.push(...(await checkQueue(client, row)));
    return { queues: rows.length, faults };
  });
}

import { advancedTo } from "../messages/cursors.ts";
import type { Delivery, Side } from "../messages/delivery.ts";
import { DELIVERY_COLUMNS, placeOf, RANK_SPAN, READERS } from "../messages/delivery.ts";
import { isBehindReturning } from "../messages/queue-state.ts";
import type { Amount } from "./claimant.ts";
import type { Ledger, StateKey } from "./ledger.ts";
import { planOf } from "./plan.ts";
import type { Query, QueueKey } from "./query.ts";
import { query } from "./query.ts";

type ReadyKey = QueueKey & { side: number; cursors: string; limit: number };

function readyQuery(name: string, order: string): Query<ReadyKey, Delivery & { limit: number }> {
  const found = query<ReadyKey, Delivery & { limit: number }>(
    name,
    { side: "int4", cursors: "text", limit: "int4" },
    `select r.*, k."limit" from unnest(string_to_array(k.cursors, ',')::int8[]) f(place), lateral (
       select ${DELIVERY_COLUMNS} from delivery d
       where d.tenant_id = k.tenant_id and d.queue_id = k.queue_id and d.side = k.side
         and d.place >= f.place and d.place < (f.place / ${RANK_SPAN} + 1) * ${RANK_SPAN}
       order by d.place limit k."limit"
     ) r ${order} limit k."limit"`,
  );
  // The limit is left out of the key. In a rehearsal each caller raises it, and one read with the last limit serves
  // all.
  return { ...found, identify: ({ side, cursors }) => `${side} ${cursors}` };
}

const byPriority = readyQuery("ready-by-priority", "");
const byArrival = readyQuery("ready-by-arrival", "order by r.seq");

/**
 * The next ready deliveries of one side, in order: at most `count`, and within `bytes` unless there is only one. No
 * later call gives them again, so the caller must lease, claim or remove each. It may give fewer than there are: only
 * empty cursors show that none are left. `followersOf` gives the deliveries that are to come straight after a head,
 * within the room that is left.
 */
export function takeReady(
  ledger: Ledger,
  key: StateKey,
  side: Side,
  { count, bytes }: Amount,
  followersOf?: (head: Delivery, room: Amount) => Delivery[],
): Delivery[] {
  const plan = planOf(ledger);
  const { tenantId, id: queueId } = key;
  const { state, supplies } = plan.open(tenantId, queueId);
  const cursors = state.cursors[side];
  if (cursors.length === 0 || count <= 0) return [];
  const supply = supplies[side] ?? { asked: 0, next: 0, rows: undefined };
  supplies[side] = supply;
  supply.asked += count;
  const asked = { tenantId, queueId, side, cursors: cursors.join(), limit: supply.asked + 1 };
  supply.rows ??= plan.read(state.fifo && cursors.length > 1 ? byArrival : byPriority, asked);
  const { rows } = supply;
  if (!rows) return [];

  const taken: Delivery[] = [];
  for (let row = rows[supply.next]; row && taken.length < count; row = rows[++supply.next]) {
    if (plan.changed(row)) continue;
    bytes -= row.size;
    if ((bytes < 0 && taken.length > 0) || (side === READERS && isBehindReturning(state, row.seq))) break;
    taken.push(row);
    if (!followersOf) continue;
    for (const follower of followersOf(row, { count: count - taken.length, bytes })) {
      bytes -= follower.size;
      taken.push(follower);
    }
  }
  const [next, last] = [rows[supply.next], rows.at(-1)];
  const from = next ? placeOf(next) : last && rows.length === last.limit ? placeOf(last) + 1 : undefined;
  plan.edit(key).cursors[side] = from === undefined ? [] : advancedTo(cursors, from, state.fifo);
  return taken;
}

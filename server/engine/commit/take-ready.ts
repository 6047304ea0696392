import { DELIVERY_COLUMNS, type Delivery, RANK_SPAN, rankOf, type Side } from "../messages/delivery.ts";
import type { Ledger } from "./ledger.ts";
import { type QueueKey, query } from "./query.ts";

type ReadyKey = QueueKey & { side: number; floors: string; limit: number };

const readyQuery = query<ReadyKey, Delivery & { limit: number }>(
  "ready-from-floors",
  { side: "int4", floors: "text", limit: "int4" },
  `select r.*, k."limit" from unnest(string_to_array(k.floors, ',')::int8[]) f(place), lateral (
     select ${DELIVERY_COLUMNS} from delivery d
     where d.tenant_id = k.tenant_id and d.queue_id = k.queue_id and d.side = k.side
       and d.place >= f.place and d.place < (f.place / ${RANK_SPAN} + 1) * ${RANK_SPAN}
     order by d.place limit k."limit"
   ) r limit k."limit"`,
);

/** The limit is no part of the identity. In a rehearsal each caller raises it, and the last one's read serves them all. */
const readyFromFloors = { ...readyQuery, identify: ({ side, floors }: ReadyKey): string => `${side} ${floors}` };

/** The floors once everything before `place` has been taken. */
function raised(floors: readonly number[], place: number): number[] {
  return [place, ...floors.filter((floor) => rankOf(floor) > rankOf(place))];
}

/** The floors once a delivery at `place` is ready. */
export function lowered(floors: readonly number[], place: number): readonly number[] {
  const own = floors.find((floor) => rankOf(floor) === rankOf(place));
  if (own !== undefined && own <= place) return floors;
  return [...floors.filter((floor) => floor !== own), place].sort((a, b) => a - b);
}

/**
 * The next ready deliveries of one side, in order: at most `count`, and at most `bytes` after the first.
 * No later call gives them again, so the caller must lease, claim or remove each.
 * It may give fewer than there are; the side's floors are empty only when there are none.
 */
export function takeReady(ledger: Ledger, queue: QueueKey, side: Side, count: number, bytes: number): Delivery[] {
  const { tenantId, queueId } = queue;
  const { state, supplies } = ledger.page(tenantId, queueId);
  const floors = state.floors[side];
  if (floors.length === 0 || count <= 0) return [];
  const supply = supplies[side] ?? { asked: 0, next: 0, rows: undefined };
  supplies[side] = supply;
  supply.asked += count;
  supply.rows ??= ledger.read(readyFromFloors, {
    tenantId,
    queueId,
    side,
    floors: floors.join(),
    limit: supply.asked + 1,
  });
  const { rows } = supply;
  if (!rows) return [];

  const taken: Delivery[] = [];
  for (let row = rows[supply.next]; row && taken.length < count; row = rows[++supply.next]) {
    if (ledger.changed(row)) continue;
    bytes -= row.size;
    if (bytes < 0 && taken.length > 0) break;
    taken.push(row);
  }
  const [next, last] = [rows[supply.next], rows.at(-1)];
  if (next) state.floors[side] = raised(floors, next.place as number);
  else if (last && rows.length === last.limit) state.floors[side] = raised(floors, (last.place as number) + 1);
  else state.floors[side] = [];
  return taken;
}

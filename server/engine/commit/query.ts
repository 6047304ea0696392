import { array } from "../../platform/binary-array.ts";
import { type Queryable, rowsOf } from "../../platform/database.ts";
import { DELIVERY_COLUMNS, type Delivery } from "../messages/delivery.ts";

export interface QueueKey {
  tenantId: number;
  queueId: number;
}

/** A read that a plan can ask for. All that one batch asks of a query is fetched in one statement. */
export interface Query<Key extends QueueKey, Row> {
  /** Unique among the keys of one queue. */
  identify(key: Key): string | number;
  /** The rows of each key, in the order of the keys. */
  fetch(database: Queryable, keys: Key[]): Promise<Row[][]>;
}

type Field<Key> = { [F in keyof Key]: Key[F] extends number ? "int4" | "int8" : "text" };

/**
 * Defines a query by the SQL for one key, which is run laterally for each. It sees `k.tenant_id`, `k.queue_id`
 * and `k."field"`. It must have a LIMIT, which also keeps the planner from turning it into a join.
 */
export function query<Key extends QueueKey, Row extends object>(
  name: string,
  fields: Field<Omit<Key, keyof QueueKey>>,
  sql: string,
): Query<Key, Row> {
  const own = Object.entries(fields) as [keyof Key & string, "int4" | "int8" | "text"][];
  const all = [["tenantId", "int4"], ["queueId", "int4"], ...own] as typeof own;
  const text = `
    select k.n::int as "keyNumber", r.*
    from unnest(${all.map(([, type], index) => `$${index + 1}::${type}[]`).join(", ")})
      with ordinality k(tenant_id, queue_id, ${own.map(([field]) => `"${field}"`).join(", ")}, n),
      lateral (${sql}) r`;
  return {
    identify: (key) => own.map(([field]) => key[field]).join(" "),
    async fetch(database, keys) {
      const values = all.map(([field, type]) => array[type](keys.map((key) => key[field]) as never[]));
      const found = keys.map((): Row[] => []);
      for (const row of await rowsOf<Row & { keyNumber: number }>(database, { name, text }, values)) {
        found[row.keyNumber - 1]?.push(row);
      }
      return found;
    },
  };
}

/** A query for one queue's deliveries, aliased `d`. `rest` continues its WHERE clause. */
export function deliveryQuery<Key extends QueueKey>(
  name: string,
  fields: Field<Omit<Key, keyof QueueKey>>,
  rest: string,
): Query<Key, Delivery> {
  const sql = `select ${DELIVERY_COLUMNS} from delivery d where d.tenant_id = k.tenant_id and d.queue_id = k.queue_id and ${rest}`;
  return query(name, fields, sql);
}

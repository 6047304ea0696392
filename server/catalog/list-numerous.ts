import type pg from "pg";
import type { z } from "zod";
import { invalidField } from "../platform/errors.ts";
import type { Catalog } from "./catalog.ts";
import { subscriptionsByCustomer } from "./indexes.ts";
import type { Definition, Kind } from "./kinds.ts";
import type { ManagerListInput } from "./listing.ts";
import { Address, parseAddress } from "./names.ts";

/** The kinds that a tenant can have too many of to sort after each change of settings. The database keeps them in order. */
export const NUMEROUS_KINDS = ["customer", "subscription"] as const;
type NumerousKind = (typeof NUMEROUS_KINDS)[number];

export function isNumerous(kind: Kind | "topic"): kind is NumerousKind {
  return NUMEROUS_KINDS.some((it) => it === kind);
}

interface Filter extends z.infer<typeof ManagerListInput> {
  /** Unlike `search`, it goes straight to the names that begin so. */
  prefix?: string;
  /** Of subscriptions. */
  topic?: string;
  customer?: string;
  failing?: boolean;
}

const KEY = `lower(name collate "C")`;

/** The planner gets the values with the text, so the conditions whose value is null drop out before it picks an index. */
const PAGE = `
  select id, name, manager from definition
  where tenant_id = $1 and kind = $2 and not deleted
    and ($3::text is null or (${KEY}, name, manager) > (lower($3 collate "C"), $3, $4::text))
    and ($5::text is null or manager = $5)
    and ($6::text is null or strpos(${KEY}, $6) > 0)
    and ($7::text is null or (${KEY} >= $7 and ${KEY} < $7 || '~'))
    and ($8::text is null or settings->>'topic' = $8)
    and ($9::int[] is null or id = any($9))
    and (not $10::bool or id in (select endpoint_id from endpoint_state where tenant_id = $1 and failing_since is not null))
  order by ${KEY}, name, manager limit $11`;

function positionOf(cursor: string | null | undefined): { name?: string; manager?: string } {
  if (!cursor) return {};
  if (Address.safeParse(cursor).success) return parseAddress(cursor, "");
  throw invalidField("cursor", "must be the nextCursor of an earlier page");
}

/** One page of customers or subscriptions, by name. */
export async function pageOfNumerous<K extends NumerousKind>(
  { services, catalog }: { services: { pool: pg.Pool }; catalog: Catalog },
  kind: K,
  { search, prefix, cursor, limit, manager, topic, customer, failing = false }: Filter,
): Promise<{ items: Definition<K>[]; nextCursor: string | null }> {
  const after = positionOf(cursor);
  // No name holds it, and PostgreSQL takes no text that does.
  if (`${search}${prefix}`.includes("\0")) return { items: [], nextCursor: null };
  const among = customer && catalog.where(subscriptionsByCustomer, customer).map(({ id }) => id);
  const { rows } = await services.pool.query<{ id: number; name: string; manager: string }>(PAGE, [
    ...[catalog.tenantId, kind, after.name, after.manager, manager],
    ...[search?.toLowerCase(), prefix?.toLowerCase(), topic, among, failing, limit + 1],
  ]);
  const last = rows.length > limit ? rows[limit - 1] : undefined;
  return {
    items: rows
      .slice(0, limit)
      .flatMap(({ id }) => catalog.byId(kind, id) ?? [])
      .filter(({ deleted }) => !deleted),
    nextCursor: last ? [last.name, last.manager].filter(Boolean).join("@") : null,
  };
}

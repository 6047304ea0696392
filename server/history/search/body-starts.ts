import type pg from "pg";
import { hexOf } from "../../engine/messages/message.ts";
import { Body, REPLACEMENT } from "../../expressions/body.ts";
import { excerptOf } from "./match-text.ts";
import { readByIndex } from "./read-by-index.ts";
import type { Found } from "./scan.ts";

const READ_BYTES = 512;
const SHOWN_CHARACTERS = 160;
/**
 * PostgreSQL fetches a compressed body whole to give its start. So after this many stored bytes, the rest of a page's
 * messages show no start.
 */
const MOST_STORED_BYTES = 32 * 2 ** 20;

const STARTS = `
  select ${hexOf("id")} as id, substring(body for ${READ_BYTES}) as start from (
    select m.*, sum(pg_column_size(m.body)) over (rows unbounded preceding) as stored
    from unnest($2::uuid[]) k(id), lateral (select id, body from message where tenant_id = $1 and id = k.id limit 1) m
  ) m where stored <= ${MOST_STORED_BYTES}`;

/** Undefined for bytes that are not text. */
function lineOf(start: Buffer, { size, properties }: NonNullable<Found["message"]>): string | undefined {
  const decoded = new Body(start, properties.contentType).declaredText;
  const cut = size > start.length;
  // The read may have ended within a character.
  const text = cut && decoded.endsWith(REPLACEMENT) ? decoded.slice(0, -1) : decoded;
  if (/[^\P{Cc}\s]/u.test(text)) return undefined;
  const line = excerptOf(text).trim();
  return excerptOf(line.slice(0, SHOWN_CHARACTERS)) + (cut || line.length > SHOWN_CHARACTERS ? "…" : "");
}

/** The start of each message's body as one line, by its id. */
export async function readBodyStarts(
  pool: pg.Pool,
  tenantId: number,
  found: Found[],
): Promise<Map<string, string | undefined>> {
  const messages = new Map(found.map(({ messageId, message }) => [messageId, message]));
  if (messages.size === 0) return new Map();
  const rows = await readByIndex<{ id: string; start: Buffer }>(pool, STARTS, [tenantId, [...messages.keys()]]);
  return new Map(
    rows.map(({ id, start }) => {
      const message = messages.get(id);
      return [id, message && lineOf(start, message)];
    }),
  );
}

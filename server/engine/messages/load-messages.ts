import pg from "pg";
import { readBinaryRows } from "../../platform/binary-rows.ts";
import type { Message } from "./message.ts";

/**
 * A large body is read in rows of this size. `pg` would gather one long row in a buffer that it doubles again and
 * again, which holds the event loop for about 14 ms for a body of 4 MiB.
 */
const PIECE_BYTES = 64 * 1024;

export interface MessageKey {
  tenantId: number;
  messageId: string;
}

/** In the order of the keys; undefined where retention has removed the message. */
export async function loadMessages(pool: pg.Pool, keys: readonly MessageKey[]): Promise<(Message | undefined)[]> {
  const messages = new Array<Message | undefined>(keys.length).fill(undefined);
  if (keys.length === 0) return messages;
  const list = (field: keyof MessageKey): string => pg.escapeLiteral(`{${keys.map((key) => key[field])}}`);
  // Joining '' to the body has PostgreSQL decompress it once, and not for each piece.
  const select = `
    select k.n::int, m.label, m.correlation_id, m.group_key, case when m.start = 0 then m.properties end,
      octet_length(m.body), m.start, substring(m.body from m.start + 1 for ${PIECE_BYTES})
    from unnest(${list("tenantId")}::int[], ${list("messageId")}::uuid[]) with ordinality k(tenant_id, id, n),
      lateral (
        select *, generate_series(0, greatest(octet_length(body) - 1, 0), ${PIECE_BYTES}) as start
        from (
          select label, correlation_id, group_key, properties, body || ''::bytea as body
          from message where tenant_id = k.tenant_id and id = k.id limit 1
        ) whole
      ) m`;
  await readBinaryRows(pool, select, ([n, label, correlationId, group, properties, size, start, piece]) => {
    const index = (n as Buffer).readInt32BE() - 1;
    messages[index] ??= {
      id: (keys[index] as MessageKey).messageId,
      label: label?.toString() ?? null,
      correlationId: correlationId?.toString() ?? null,
      group: group?.toString() ?? null,
      properties: JSON.parse((properties as Buffer).toString()),
      body: Buffer.allocUnsafe((size as Buffer).readInt32BE()),
    };
    (piece as Buffer).copy(messages[index].body, (start as Buffer).readInt32BE());
  });
  return messages;
}

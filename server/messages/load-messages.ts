import { array } from "../platform/binary-array.ts";
import { type Queryable, rowsOf, type Statement } from "../platform/database.ts";
import type { Message } from "./message.ts";

export interface MessageKey {
  tenantId: number;
  messageId: string;
}

const loadMessagesSql: Statement = {
  name: "load-messages",
  text: `
    select k.n::int, m.label, m.correlation_id as "correlationId", m.group_key as "group", m.properties, m.body
    from unnest($1::int[], $2::uuid[]) with ordinality k(tenant_id, id, n),
      lateral (select * from message m where m.tenant_id = k.tenant_id and m.id = k.id limit 1) m`,
};

/** In the order of the keys; undefined where retention has removed the message. */
export async function loadMessages(database: Queryable, keys: readonly MessageKey[]): Promise<(Message | undefined)[]> {
  const messages = new Array<Message | undefined>(keys.length).fill(undefined);
  if (keys.length === 0) return messages;
  const rows = await rowsOf<Omit<Message, "id"> & { n: number }>(database, loadMessagesSql, [
    array.int4(keys.map((key) => key.tenantId)),
    array.uuid(keys.map((key) => key.messageId)),
  ]);
  for (const { n, label, correlationId, group, properties, body } of rows) {
    messages[n - 1] = { id: (keys[n - 1] as MessageKey).messageId, label, correlationId, group, properties, body };
  }
  return messages;
}

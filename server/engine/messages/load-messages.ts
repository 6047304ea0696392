import pg from "pg";
import { readBinaryRows } from "../../platform/binary-rows.ts";
import type { Message } from "./message.ts";

export interface MessageKey {
  tenantId: number;
  messageId: string;
}

/** In the order of the keys; undefined where retention has removed the message. */
export async function loadMessages(pool: pg.Pool, keys: readonly MessageKey[]): Promise<(Message | undefined)[]> {
  const messages = new Array<Message | undefined>(keys.length).fill(undefined);
  if (keys.length === 0) return messages;
  const list = (field: keyof MessageKey): string => pg.escapeLiteral(`{${keys.map((key) => key[field])}}`);
  const select = `
    select k.n::int, m.label, m.correlation_id, m.group_key, m.properties, m.body
    from unnest(${list("tenantId")}::int[], ${list("messageId")}::uuid[]) with ordinality k(tenant_id, id, n),
      lateral (select * from message m where m.tenant_id = k.tenant_id and m.id = k.id limit 1) m`;
  await readBinaryRows(pool, select, ([n, label, correlationId, group, properties, body]) => {
    const index = (n as Buffer).readInt32BE() - 1;
    messages[index] = {
      id: (keys[index] as MessageKey).messageId,
      label: label?.toString() ?? null,
      correlationId: correlationId?.toString() ?? null,
      group: group?.toString() ?? null,
      properties: JSON.parse((properties as Buffer).toString()),
      body: Buffer.from(body as Buffer),
    };
  });
  return messages;
}
